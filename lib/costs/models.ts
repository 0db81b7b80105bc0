/**
 * Returns the name under which a model is priced and totalled, without a provider's prefix, a date or a context size.
 */
export function canonicalModel(id: string): string {
  const unwrapped = id
    .replace(/\[\w+\]$/, '')
    .replace(/^(?:.*[./])?(?=claude-)/, '')
    .replace(/^(claude-.+?)(?:-v\d+)?(?:[-@]\d{8})?(?:-v\d+)?(?::\d+)?$/, '$1');
  return unwrapped || id;
}
