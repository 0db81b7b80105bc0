import { createHash } from 'node:crypto';
import type { Project } from '@/db/schema/projects';
import type { Settings } from '@/lib/settings/settings';

export interface Rename {
  from: string;
  to: string;
}

export interface ProjectNames {
  /** These are all the names that now count under another. */
  former: string[];
  /** Returns the name that a project counts under now, after any renames and merges. */
  current(given: string | null | undefined): string;
  /** Returns every name of a project and of those that were merged into it. */
  allOf(name: string): string[];
  /** Returns the project that has or had this name, without following a merge. Every name has one. */
  projectNamed(name: string): Project;
  projectWithId(id: string): Project | undefined;
  isStored(name: string): boolean;
}

export const UNKNOWN_PROJECT = 'unknown';

const ownNamesOf = ({ name, formerNames }: Project): string[] => [name, ...formerNames];

/** An id is a hash of the project's first name, so that a project has one before it has a row. */
function freeIdFor(seed: string, taken: Map<string, Project>): string {
  const id = createHash('sha256').update(seed).digest('hex').slice(0, 32);
  // A name that was split off is free again, while its hash stays with the project that first had the name.
  return taken.has(id) ? freeIdFor(id, taken) : id;
}

export function projectNamesOf({ projects }: Pick<Settings, 'projects'>): ProjectNames {
  const byId = new Map(projects.map((project) => [project.id, project]));
  const byName = new Map(projects.flatMap((project) => ownNamesOf(project).map((name) => [name, project] as const)));
  const projectNamed = (name: string): Project =>
    byName.get(name) ?? { id: freeIdFor(name, byId), name, formerNames: [], mergedInto: null };

  function currentNameOf({ name, mergedInto }: Project): string {
    const target = byId.get(mergedInto ?? '');
    return target ? currentNameOf(target) : name;
  }

  function current(given: string | null | undefined): string {
    const name = given ?? UNKNOWN_PROJECT;
    const project = byName.get(name);
    return project ? currentNameOf(project) : name;
  }

  const namesWithin = (project: Project): string[] => [
    ...ownNamesOf(project),
    ...projects.filter(({ mergedInto }) => mergedInto === project.id).flatMap(namesWithin),
  ];

  return {
    former: [...byName.keys()].filter((name) => current(name) !== name),
    current,
    allOf: (name) => namesWithin(projectNamed(name)),
    projectNamed,
    projectWithId: (id) => byId.get(id),
    isStored: (name) => byName.has(name),
  };
}

export function withName(project: Project, name: string): Project {
  return { ...project, name, formerNames: ownNamesOf(project).filter((old) => old !== name) };
}
