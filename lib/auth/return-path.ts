const SITE = 'http://this-site.invalid';
const MAX_LENGTH = 2000;

/** Going on to one of these pages would loop, or undo the sign-in. */
const SIGN_IN_PAGES = /^\/sign-(?:in|out)(?:\/|$)/;

/** Returns where to go after signing in. Anyone can write `given` into a link, so only a path of this site is kept. */
export function returnPathOf(given: unknown): string {
  if (typeof given !== 'string' || !given.startsWith('/')) return '/';
  const url = URL.parse(given, SITE);
  // Resolving "/.//host" leaves "//host", which a browser would read as another site.
  if (url?.origin !== SITE || url.pathname.startsWith('//') || SIGN_IN_PAGES.test(url.pathname)) return '/';
  // Next.js adds this parameter to its own requests for a page.
  if (url.searchParams.has('_rsc')) url.searchParams.delete('_rsc');
  const path = url.pathname + url.search + url.hash;
  return path.length > MAX_LENGTH ? '/' : path;
}
