// A grant gives a user, an invitation or a token a role in one project. It is stored with the project's id, so it lasts
// through a rename, covers the whole of a merged project, and goes back to its own project at a split.
import { eq, sql } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { invitations, ssoGroups, tokens, users } from '@/db/schema/access';
import { byText, mergeBy } from '@/lib/base/collections';
import { invalidField } from '@/lib/base/errors';
import type { ProjectNames } from '@/lib/projects/names';
import { ensureProjects, loadProjectNames } from '@/lib/projects/store';
import { trimmedName } from '@/lib/query/params';
import { type Grant, PROJECT_ROLES, type ProjectRole, type UserRole } from './authorize';

export type StoredGrants = { projectId: string; role: ProjectRole }[] | null;

declare module '@/db/json' {
  interface JsonTypes {
    grants: NonNullable<StoredGrants>;
  }
}

const MAX_GRANTS = 200;
const projectRole = z.enum(PROJECT_ROLES);

export const grantsSchema = z
  .array(z.object({ project: z.string(), role: projectRole }))
  .nullable()
  .describe('The only projects that it covers, with the role in each. Null for all projects.');

export const grantsParam = z
  .array(
    z.union(
      [trimmedName, z.strictObject({ project: trimmedName, role: projectRole })],
      'must be a project’s name, or {project, role} with the role member or viewer',
    ),
  )
  .min(1, 'must name at least one project')
  .max(MAX_GRANTS)
  .nullish()
  .describe('Limits it to these projects, each a name or a name with a role. Null for all projects.');

export type GivenGrants = (string | Grant)[] | null | undefined;

const strongest = <Item extends { role: ProjectRole }>(a: Item, b: Item): Item =>
  PROJECT_ROLES.indexOf(a.role) <= PROJECT_ROLES.indexOf(b.role) ? a : b;

export const strongestRoleIn = (grants: { role: ProjectRole }[]): ProjectRole =>
  grants.reduce(strongest, { role: 'viewer' }).role;

/** A project that is given by its name alone gets `role`. */
export async function toStoredGrants(db: Db, given: GivenGrants, role: UserRole): Promise<StoredGrants> {
  if (!given) return null;
  if (role === 'admin')
    throw invalidField(
      'projects',
      'must be left out, because an admin cannot be limited. Give the role member or viewer',
    );
  const grants = given.map((one) => (typeof one === 'string' ? { project: one, role } : one));
  const { projectNamed } = await ensureProjects(
    db,
    grants.map(({ project }) => project),
  );
  const stored = grants.map((grant) => ({ projectId: projectNamed(grant.project).id, role: grant.role }));
  return mergeBy(stored, ({ projectId }) => projectId, strongest);
}

/** Gives each project its current name. Where two have been merged, the stronger role holds. */
export function presentGrants(stored: StoredGrants, { projectWithId, current }: ProjectNames): Grant[] | null {
  if (!stored) return null;
  const grants = stored.flatMap(({ projectId, role }) => {
    const project = projectWithId(projectId);
    return project ? { project: current(project.name), role } : [];
  });
  return mergeBy(grants, ({ project }) => project, strongest).sort((a, b) => byText(a.project, b.project));
}

/** Makes no query for the usual holder, who is not limited. */
export const loadGrants = async (db: Db, stored: StoredGrants): Promise<Grant[] | null> =>
  stored && presentGrants(stored, await loadProjectNames(db));

/** Returns the role and the grants that hold for a user. An admin can change their own, so has no limit. */
export function inEffect({ role, grants }: { role: UserRole; grants: StoredGrants }): {
  role: UserRole;
  grants: StoredGrants;
} {
  return role === 'admin' || !grants ? { role, grants: null } : { role: strongestRoleIn(grants), grants };
}

/**
 * Limits a user to these projects, which need not have run yet. With null, the user's own role covers all projects
 * again. Call `publishAccess` afterwards, so that open streams follow.
 */
export async function setGrants(db: Db, userId: string, grants: Grant[] | null): Promise<void> {
  await db
    .update(users)
    .set({ grants: await toStoredGrants(db, grants, 'viewer') })
    .where(eq(users.id, userId));
}

/** Gives everyone who has a role in one project the same role in another. */
export async function copyGrants(tx: Db, fromId: string, toId: string): Promise<void> {
  for (const table of [users, invitations, tokens, ssoGroups])
    await tx.execute(sql`update ${table} set grants = grants || (
        select jsonb_agg(one || jsonb_build_object('projectId', ${toId}::text))
        from jsonb_array_elements(grants) as one where one ->> 'projectId' = ${fromId})
      where grants @> jsonb_build_array(jsonb_build_object('projectId', ${fromId}::text))`);
}
