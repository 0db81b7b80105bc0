// The addresses of pages, for the pages themselves and for the links in alerts.
export type Params = Record<string, string | number | null | undefined>;

/** Stands for no user, branch or label, as a group's key and as a filter. */
export const NONE = '(none)';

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

/** A browser may have come by another address than the public one, and its cookie is good only there. */
export const localPath = (url: string): string => url.slice(new URL(url).origin.length);

export const projectPath = (name: string): string => `/costs/projects/${encodeURIComponent(name)}`;
