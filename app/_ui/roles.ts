import type { Grant, UserRole } from '@/lib/access/authorize';

export const ROLE_DESCRIPTIONS: Record<UserRole, { label: string; may: string }> = {
  viewer: { label: 'Viewer', may: 'Sees status and cost, and no prompts, commands or output.' },
  member: { label: 'Member', may: 'Reads everything, answers alerts and controls runs.' },
  admin: { label: 'Admin', may: 'Does what a member does, and changes settings and access.' },
};

export const ROLE_CHOICES = Object.entries(ROLE_DESCRIPTIONS).map(([value, { label }]) => ({ value, label }));

/** Names the role in each project only where the roles differ. */
export function describeProjects(projects: Grant[] | null): string {
  if (!projects) return 'All projects';
  const isMixed = projects.some(({ role }) => role !== projects[0]?.role);
  return projects.map(({ project, role }) => (isMixed ? `${project} (${role})` : project)).join(', ') || 'No projects';
}
