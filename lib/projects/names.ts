import { type Settings, TEAM } from '@/lib/settings/settings';

export interface Rename {
  from: string;
  to: string;
  /** True if the project kept its settings, which it does unless it was merged into an existing one. */
  isPlain?: boolean;
}

export interface ProjectNames {
  renames: Rename[];
  former: string[];
  /** Returns the current name of the project that a host reports. */
  current(reported: string | null | undefined): string;
}

export const PROJECT_NAMES = 'project names';

declare module '@/lib/settings/settings' {
  interface SettingTypes {
    [PROJECT_NAMES]: { renames: Rename[] };
  }
}

export const UNKNOWN_PROJECT = 'unknown';

export function projectNamesOf(settings: Settings): ProjectNames {
  const { renames = [] } = settings.own(PROJECT_NAMES, TEAM);
  const targets = new Map(renames.map(({ from, to }) => [from, to]));
  return {
    renames,
    former: [...targets.keys()],
    current: (reported) => targets.get(reported ?? UNKNOWN_PROJECT) ?? reported ?? UNKNOWN_PROJECT,
  };
}

/** Points every former name directly at a current one, so that there are no chains or cycles. */
export function withRename(renames: Rename[], added: Rename): Rename[] {
  const { from, to } = added;
  const followed = renames.map((old) => (old.to === from ? { ...old, to } : old));
  return [...followed, added].filter((rename) => rename.from !== rename.to);
}
