import { nextUuid } from './ids';

export const PASSWORD = 'a long enough password';

export const cookiesOf = (response) =>
  response.headers
    .getSetCookie()
    .map((cookie) => cookie.split(';')[0])
    .join('; ');

/** Calls the server as the dashboard's own pages would, in a browser with these cookies. */
export function browserOf(server, cookie = '') {
  const headers = { cookie, origin: server.url };
  const request = (route, init) =>
    server.request(route, { token: null, ...init, headers: { ...headers, ...init?.headers } });
  return {
    headers,
    request,
    api: async (route, init) => (await request(`/api/v1${route}`, init)).json(),
    status: async (route, init) => (await request(`/api/v1${route}`, init)).status,
  };
}

export const invite = (server, email, role, projects = undefined) =>
  server.api('/invitations', { method: 'POST', json: { email, role, projects } });

export const accept = (server, link, password = PASSWORD) =>
  browserOf(server).request('/api/v1/join', {
    method: 'POST',
    json: { token: link.split('/').pop(), name: 'Someone', password },
  });

export const enter = (server, email, password = PASSWORD, headers = {}) =>
  browserOf(server).request('/api/v1/sign-in', { method: 'POST', json: { email, password }, headers });

/** A new user, signed in. */
export async function join(server, role, email = `${role}-${nextUuid()}@example.com`) {
  const browser = browserOf(server, cookiesOf(await accept(server, (await invite(server, email, role)).url)));
  return { ...browser, ...(await browser.api('/account')) };
}

/** A new user who is limited to these projects, signed in. */
export async function joinProjects(server, projects) {
  const { url } = await invite(server, `limited-${nextUuid()}@example.com`, 'member', projects);
  const browser = browserOf(server, cookiesOf(await accept(server, url)));
  return { ...browser, ...(await browser.api('/account')) };
}
