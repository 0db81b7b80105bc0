// Gives the demo a renamed project, and an invitation and a token that are limited to projects.
import { invite } from '@/lib/access/invitations';
import { createToken } from '@/lib/access/tokens';
import { withName } from '@/lib/projects/names';
import { loadProjectNames, storeProjects } from '@/lib/projects/store';
import type { Runtime } from '@/lib/server/runtime';
import { CHECKOUT, DOCS, SEARCH } from './fleet';

/** Returns a link with which to join as someone who is a member of one project and a viewer of another. */
export async function setUpTeam({ db, config, now }: Runtime): Promise<string> {
  const { projectNamed } = await loadProjectNames(db);
  await storeProjects(db, [withName(projectNamed('handbook'), DOCS.name)]);
  await createToken(
    db,
    { name: 'Search team’s report', scope: 'read', createdBy: 'The demo', projects: [SEARCH.name] },
    now(),
  );
  const { url } = await invite(
    db,
    {
      email: 'contractor@example.com',
      role: 'member',
      projects: [CHECKOUT.name, { project: DOCS.name, role: 'viewer' }],
    },
    { publicUrl: config.publicUrl, now: now() },
  );
  return url;
}
