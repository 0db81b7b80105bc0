// Works out who bills a request, and whether at a regional price, from what the CLI reported or from the ids.
import type { Meta } from '@/lib/wire/meta';

/** The CLI's name for Anthropic's own API, which is the only provider that a subscription can use. */
export const FIRST_PARTY = 'firstParty';

/** Names the providers that the CLI's types list. Pages show any other as the CLI spells it. */
export const PROVIDER_LABELS = {
  [FIRST_PARTY]: 'Anthropic API',
  bedrock: 'Amazon Bedrock',
  mantle: 'Amazon Bedrock (Mantle)',
  anthropicAws: 'Anthropic on AWS',
  vertex: 'Google Vertex AI',
  anthropicGoogleCloud: 'Anthropic on Google Cloud',
  foundry: 'Microsoft Foundry',
  gateway: 'Cloud gateway',
};

const BEDROCK_MODEL = /(?:^|[./])anthropic\.claude-|^arn:aws[\w-]*:bedrock:/;
const VERTEX_MODEL = /claude-.*@\d{8}|publishers\/anthropic\//;
const REGIONAL_MODEL = /(?:^|\/)(?!global\.)[a-z-]+\.anthropic\.claude-|(?:^|\/)locations\/(?!global\/)/;

/** Models from before Sonnet 4.5 cost the same in every region. */
const ONE_PRICE_EVERYWHERE = /^claude-(?:3-|(?:opus|sonnet)-4(?:-1)?$)/;

function providerInIds(model = '', messageId = ''): string | undefined {
  if (messageId.startsWith('msg_bdrk_') || BEDROCK_MODEL.test(model)) return 'bedrock';
  return messageId.startsWith('msg_vrtx_') || VERTEX_MODEL.test(model) ? 'vertex' : undefined;
}

/** Returns the provider that an event shows. The CLI calls any gateway first party, so a provider's own id wins. */
export function providerIn(meta: Meta): string | undefined {
  if (meta.kind === 'init') return providerInIds(meta.model);
  if (meta.kind === 'assistant') return providerInIds(meta.requestedModel ?? meta.model, meta.messageId);
  if (meta.kind !== 'result' && meta.kind !== 'saved_total') return undefined;
  const [total] = meta.totals ?? [];
  const reported = total?.provider === FIRST_PARTY ? undefined : total?.provider;
  return reported ?? providerInIds(total?.requestedModel ?? total?.model) ?? total?.provider;
}

/** Returns true for the id of a regional endpoint of Bedrock or Vertex, such as `eu.anthropic.claude-…`. */
export const isRegionalId = (id = ''): boolean => REGIONAL_MODEL.test(id);

export const hasRegionalPremium = (canonicalName: string): boolean => !ONE_PRICE_EVERYWHERE.test(canonicalName);
