/** The name that prices and totals use: without a provider's wrapping, a release date or a context size. */
export function canonicalModel(id: string): string {
  const unwrapped = id
    .replace(/\[\w+\]$/, '')
    .replace(/^(?:.*[./])?(?=claude-)/, '')
    .replace(/^(claude-.+?)(?:-v\d+)?(?:[-@]\d{8})?(?:-v\d+)?(?::\d+)?$/, '$1');
  return unwrapped || id;
}
