const PROVIDER_PREFIX = /^(?:.*[./]|anthropic(?:--?|:)|databricks-)(?=claude-)/;
const RELEASE_SUFFIX =
  /(?:-v\d+)?(?:[-@](?:\d{8}|\d{4}-\d\d-\d\d|latest|default))?(?:-v\d+)?(?::(?:\d+k?|beta|thinking|nitro|floor))*$/;

/** From Claude 4 the family comes before the version, and until then it came after. Gateways use both orders. */
function inOfficialOrder(name: string): string {
  const [, family, version] = /^claude-([a-z]+)-(3(?:-\d)?)$/.exec(name) ?? [];
  return family ? `claude-${version}-${family}` : name.replace(/^claude-([4-9](?:-\d)?)-([a-z]+)$/, 'claude-$2-$1');
}

function canonicalNameOf(id: string): string {
  const sized = id.replace(/\[\w+\]$/, '') || id;
  const bare = sized.toLowerCase().replace(PROVIDER_PREFIX, '');
  if (!bare.startsWith('claude-')) return sized;
  const dashed = bare.replace(RELEASE_SUFFIX, '').replace(/(?<=\d)\.(?=\d)/, '-');
  return inOfficialOrder(dashed).replace(/^(claude-[a-z]+-\d)-0$/, '$1');
}

/** Nearly every event names the same model as the one before it. */
let latest = { id: '', name: '' };

/**
 * Returns the name under which a model is priced and totalled. It removes a provider's prefix, a date and a context
 * size, and undoes gateways' spellings such as `claude-sonnet-4.5`. It never turns one model into another.
 */
export function canonicalModel(id: string): string {
  if (id !== latest.id) latest = { id, name: canonicalNameOf(id) };
  return latest.name;
}
