import type { Policy } from '@/lib/health/policy';
import type { Policies } from '@/lib/health/store/policies';

/** The form's text for each field. A field that is absent is inherited. */
export type Draft = Partial<Record<keyof Policy, string>>;

export const POLICY_FIELDS: { name: keyof Policy; label: string; example: string }[] = [
  { name: 'requiredServers', label: 'Required MCP servers', example: 'tickets, error-tracker' },
  { name: 'requiredTools', label: 'Required tools', example: 'Bash, mcp__tickets__*' },
  { name: 'forbiddenTools', label: 'Forbidden tools', example: 'WebFetch, mcp__*__delete*' },
  { name: 'permissionModes', label: 'Allowed permission modes', example: 'default, acceptEdits, plan' },
  { name: 'models', label: 'Allowed models', example: 'claude-sonnet-*, claude-opus-5-6' },
  { name: 'keySources', label: 'Allowed key sources', example: 'ANTHROPIC_API_KEY, or none for a subscription' },
  { name: 'version', label: 'CLI version or range', example: '2.1.358, or >=2.1.300 <2.2' },
];

export function draftOf(policy: Policy): Draft {
  return Object.fromEntries(Object.entries(policy).map(([name, value]) => [name, [value].flat().join(', ')]));
}

/**
 * An empty field is left out of the team's policy. In a project's policy it is kept, and switches the team's rule off.
 */
export function policyOf(draft: Draft, isTeam: boolean): Policy {
  const entries = Object.entries(draft).flatMap(([name, text]) => {
    if (text === undefined || (isTeam && text.trim() === '')) return [];
    return [
      [
        name,
        name === 'version'
          ? text.trim()
          : text
              .split(',')
              .map((entry) => entry.trim())
              .filter(Boolean),
      ],
    ];
  });
  return Object.fromEntries(entries);
}

/** A saved policy as the form shows it. */
export interface Saved {
  draft: Draft;
  revision: number;
}

export function savedIn({ team, teamRevision, projects }: Policies, project: string | null): Saved {
  if (project === null) return { draft: draftOf(team), revision: teamRevision };
  const { policy = {}, revision = 0 } = projects.find((one) => one.project === project) ?? {};
  return { draft: draftOf(policy), revision };
}

/** Keeps the fields that were edited since `base` was loaded, and takes the others from `latest`. */
export function mergeDrafts(edited: Draft, base: Draft, latest: Draft): Draft {
  return Object.fromEntries(
    POLICY_FIELDS.map(({ name }) => [name, edited[name] === base[name] ? latest[name] : edited[name]]),
  );
}
