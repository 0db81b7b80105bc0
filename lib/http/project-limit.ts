// The one place that holds a caller to their projects, and keeps them out of other people's private sessions. A read gets a
// database handle and a bus that show nothing of either. A write, or a read of content, must be about projects in which the
// caller has the route's right, and about sessions whose owners have shared it.
import type { Db } from '@/db/database';
import { type ProjectScope, scopedTo, withoutPrivateText } from '@/db/project-scope';
import { authorize, may, type Principal, projectsWith, type Right } from '@/lib/access/authorize';
import { withheldFrom } from '@/lib/access/sharing';
import { loadOwnerships, loadTarget, type Target } from '@/lib/access/targets';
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
  /** This holds only what the caller may read, even in a write. */
  readDb: Db;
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

function namedInPath({ request, input }: CheckedRequest): { collection: string; id?: string } {
  const [id] = Object.values(input.params ?? {}) as string[];
  const [, collection = ''] = /\/api\/v1\/([^/]+)/.exec(new URL(request.url).pathname) ?? [];
  return { collection, id };
}

async function targetInPath(
  { db }: Runtime,
  checked: CheckedRequest,
  names: ProjectNames,
): Promise<Target | undefined> {
  const { collection, id } = namedInPath(checked);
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

const readerIdOf = ({ signIn }: Principal): string | null => signIn?.userId ?? null;

/** Settings show no session's text, and must measure all of it. */
function inAllProjects(runtime: Runtime, principal: Principal, { spec, isWrite }: CheckedRequest): Limited {
  const readDb = withoutPrivateText(runtime.db, readerIdOf(principal));
  return {
    runtime: isWrite || spec.right === 'manage' ? runtime : { ...runtime, db: readDb },
    readDb,
    seesContent: may(principal, 'content'),
  };
}

async function inOwnProjects(runtime: Runtime, principal: Principal, checked: CheckedRequest): Promise<Limited> {
  const { spec, isWrite } = checked;
  if (spec.needsAllProjects)
    throw new AppError('forbidden', 'This describes the whole server, so it needs access to all projects.');

  const names = await loadProjectNames(runtime.db);
  const target = await targetInPath(runtime, checked, names);
  if (isWrite || spec.right !== 'read') authorizeTarget(principal, checked, target, names);
  const visible = target?.projects.filter((project) => may(principal, 'read', [project]));
  const scope = scopeOf(principal, names);
  const db = scopedTo(runtime.db, scope, readerIdOf(principal));
  return {
    scope,
    runtime: isWrite ? runtime : { ...runtime, db, bus: runtime.bus.limitedTo((ids) => existingSessions(db, ids)) },
    readDb: db,
    seesContent: may(principal, 'content', visible),
  };
}

/** Throws if an owner withholds the route's right. Returns false if one withholds the text of the session in the path. */
async function checkOwners({ db }: Runtime, principal: Principal, checked: CheckedRequest): Promise<boolean> {
  const { collection, id } = namedInPath(checked);
  const ownerships = id === undefined ? [] : await loadOwnerships(db, collection, id);
  const withholding = (right: Right): string | undefined =>
    ownerships.find((one) => withheldFrom(principal.signIn?.userId, one).includes(right))?.owner?.name;
  const { right } = checked.spec;
  const owner = withholding(right);
  if (owner !== undefined) {
    const what = right === 'content' ? 'its text' : 'the right to answer or control it';
    throw new AppError('forbidden', `This session belongs to ${owner}, who has not shared ${what}.`);
  }
  // An execution shows several sessions, and the handle hides the private ones among them.
  return collection !== 'sessions' || withholding('content') === undefined;
}

/** Throws if the request reaches beyond what the caller may see. What belongs to another project is not found. */
export async function limitToProjects(
  runtime: Runtime,
  principal: Principal,
  checked: CheckedRequest,
): Promise<Limited> {
  const isAboutCaller = checked.spec.right === 'account' || checked.spec.right === 'own';
  const limited =
    !principal.projects || isAboutCaller
      ? inAllProjects(runtime, principal, checked)
      : await inOwnProjects(runtime, principal, checked);
  const isShared = await checkOwners(runtime, principal, checked);
  return { ...limited, seesContent: limited.seesContent && isShared };
}
