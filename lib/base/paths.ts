// The pages and the links in alerts both build their addresses here.
export type Params = Record<string, string | number | null | undefined>;

/** Stands for no user, branch or label, as a group's key and as a filter. */
export const NONE = '(none)';

/** The `person` filter takes this for whoever is signed in. */
export const ME = 'me';

export function withParams(path: string, params: Params = {}): string {
  const given = Object.entries(params).flatMap(([name, value]) =>
    value == null || value === '' ? [] : [[name, String(value)]],
  );
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}

export const sessionPath = (id: string): string => `/sessions/${encodeURIComponent(id)}`;

export const eventPath = (sessionId: string, event: string | null): string =>
  withParams(sessionPath(sessionId), { event });

export const alertPath = (id: string): string => `/alerts/${encodeURIComponent(id)}`;

/**
 * Strips the origin from a URL. A browser may be using another address than the public one, and its cookie works only
 * there.
 */
export const localPath = (url: string): string => url.slice(new URL(url).origin.length);

export const projectPath = (name: string): string => `/costs/projects/${encodeURIComponent(name)}`;

/** The page that shows the background loops and what was set aside. */
export const SERVER_PAGE = '/settings/server';

export const jobPath = (project: string, name: string): string =>
  `/jobs/${encodeURIComponent(project)}/${encodeURIComponent(name)}`;

export const executionPath = (id: string): string => `/executions/${encodeURIComponent(id)}`;

/** `next` is the page to go on to afterwards. */
export const signInPath = (next = '/', error?: string): string =>
  withParams('/sign-in', { error, next: next === '/' ? null : next });

export const ssoPath = (next = '/'): string => withParams('/sign-in/sso', { next: next === '/' ? null : next });
