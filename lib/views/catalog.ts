import type { RuleInfo } from '@/lib/alerts/rule';
import { type Kind, RULES } from '@/lib/alerts/rules';
import type { ChannelTypeInfo } from '@/lib/channels/channel-type';
import { CHANNEL_TYPES, type ChannelTypeName } from '@/lib/channels/types';
import type { DimensionInfo } from './dimension';
import { DIMENSIONS, type DimensionName, type DimensionPlural } from './dimensions';

/** The labels and form fields that pages need. The definitions hold server code, so the browser cannot import them. */
export interface Catalog {
  dimensions: DimensionInfo<DimensionName, DimensionPlural>[];
  rules: Record<Kind, RuleInfo<Kind>>;
  channelTypes: Record<ChannelTypeName, ChannelTypeInfo & { takesDigest: boolean }>;
}

export const CATALOG: Catalog = {
  dimensions: DIMENSIONS.map(({ name, label, plural, hasKeys, valueLabels }) => ({
    name,
    label,
    plural,
    hasKeys,
    valueLabels,
  })),
  rules: Object.fromEntries(
    RULES.map(({ kind, label, firesWhen, severity, thresholds }) => [
      kind,
      { kind, label, firesWhen, severity, thresholds },
    ]),
  ) as Catalog['rules'],
  channelTypes: Object.fromEntries(
    CHANNEL_TYPES.map(({ name, label, fields, isHeartbeat, sendDigest }) => [
      name,
      { name, label, fields, isHeartbeat, takesDigest: sendDigest !== undefined },
    ]),
  ) as Catalog['channelTypes'],
};
