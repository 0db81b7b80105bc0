import type { RuleInfo } from '@/lib/alerts/rule';
import { type Kind, RULES } from '@/lib/alerts/rules';
import type { ChannelTypeInfo } from '@/lib/channels/channel-type';
import { CHANNEL_TYPES, type ChannelTypeName } from '@/lib/channels/types';

/** The labels and form fields that pages need. The definitions hold server code, so the browser cannot import them. */
export interface Catalog {
  rules: Record<Kind, RuleInfo<Kind>>;
  channelTypes: Record<ChannelTypeName, ChannelTypeInfo>;
}

export const CATALOG: Catalog = {
  rules: Object.fromEntries(
    RULES.map(({ kind, label, firesWhen, severity, thresholds }) => [
      kind,
      { kind, label, firesWhen, severity, thresholds },
    ]),
  ) as Catalog['rules'],
  channelTypes: Object.fromEntries(
    CHANNEL_TYPES.map(({ name, label, fields, isHeartbeat }) => [name, { name, label, fields, isHeartbeat }]),
  ) as Catalog['channelTypes'],
};
