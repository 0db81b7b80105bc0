// The one place that holds a caller to their projects. A read gets a database handle and a bus that show nothing of any
// other project. A write, or a read of content, must be about projects in which the caller has the route's right.
import { type ProjectScope, scopedTo } from '@/db/project-scope';
import { authorize, may, type Principal, projectsWith, type Right } from '@/lib/access/authorize';
import { loadTarget, type Target } from '@/lib/access/targets';
import { AppError, notFound } from '@/lib/base/errors';
import type { ProjectNames } from '@/lib/projects/names';
import { loadProjectNames } from '@/lib/projects/store';
import type { Runtime } from '@/lib/server/runtime';
import { existingSessions } from '@/lib/sessions/store/sessions';
import type { GuardedSpec, Input } from './spec';

export interface CheckedRequest {
  request: Request;
  isWrite: boolean;
  spec: Pick<GuardedSpec, 'right' | 'needsAllProjects'>;
  input: Input;
}

export interface Limited {
  /** This is the runtime that the handler must use. */
  runtime: Runtime;
  seesContent: boolean;
  scope?: ProjectScope;
}

function projectIn(fields: unknown): string | undefined {
  const project = (fields as { project?: unknown } | undefined)?.project;
  return typeof project === 'string' ? project : undefined;
}

/** Lets every route take a former name of a project, in the field `project` of its query or its body. */
export async function withCurrentProjectName<Given extends Input>({ db }: Runtime, input: Given): Promise<Given> {
  const renamed = async (fields: unknown): Promise<unknown> => {
    const project = projectIn(fields);
    return project ? { ...(fields as object), project: (await loadProjectNames(db)).current(project) } : fields;
  };
  return { ...input, query: await renamed(input.query), body: await renamed(input.body) };
}

async function targetInPath(
  { db }: Runtime,
  { request, input }: CheckedRequest,
  names: ProjectNames,
): Promise<Target | undefined> {
  const [id] = Object.values(input.params ?? {}) as string[];
  const [, collection = ''] = /\/api\/v1\/([^/]+)/.exec(new URL(request.url).pathname) ?? [];
  const target = id === undefined ? undefined : await loadTarget(db, collection, id);
  return target && { ...target, projects: target.projects.map((project) => project && names.current(project)) };
}

function authorizeTarget(
  principal: Principal,
  { spec, input }: CheckedRequest,
  target: Target | undefined,
  names: ProjectNames,
): void {
  if (target && !target.projects.some((project) => may(principal, 'read', [project]))) throw notFound(target.noun);
  // A request that names no project is about the whole team, and so is one whose path names something else.
  const named = input.params ? undefined : (projectIn(input.body) ?? projectIn(input.query));
  authorize(principal, spec.right, target?.projects ?? [named ? names.current(named) : null]);
}

function scopeOf(principal: Principal, { allOf }: ProjectNames): ProjectScope {
  const namesWith = (right: Right): string[] =>
    projectsWith(principal, right)
      .flatMap((name) => allOf(name))
      .sort();
  return { projects: namesWith('read'), withContent: namesWith('content') };
}

function scopedRuntime(runtime: Runtime, scope: ProjectScope): Runtime {
  const db = scopedTo(runtime.db, scope);
  return { ...runtime, db, bus: runtime.bus.limitedTo((ids) => existingSessions(db, ids)) };
}

/** Throws if the request reaches beyond the caller's projects. What belongs to another project is not found. */
export async function limitToProjects(
  runtime: Runtime,
  principal: Principal,
  checked: CheckedRequest,
): Promise<Limited> {
  const { spec, isWrite } = checked;
  if (!principal.projects || spec.right === 'account') return { runtime, seesContent: may(principal, 'content') };
  if (spec.needsAllProjects)
    throw new AppError('forbidden', 'This describes the whole server, so it needs access to all projects.');

  const names = await loadProjectNames(runtime.db);
  const target = await targetInPath(runtime, checked, names);
  if (isWrite || spec.right !== 'read') authorizeTarget(principal, checked, target, names);
  const visible = target?.projects.filter((project) => may(principal, 'read', [project]));
  const scope = scopeOf(principal, names);
  return {
    scope,
    runtime: isWrite ? runtime : scopedRuntime(runtime, scope),
    seesContent: may(principal, 'content', visible),
  };
}
