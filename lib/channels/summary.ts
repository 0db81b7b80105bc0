import { z } from 'zod';
import { KINDS } from '@/lib/alerts/rules';
import { SEVERITIES, type Severity } from '@/lib/alerts/severity';
import { toIso, toIsoOrNull } from '@/lib/base/time';
import type { ChannelRow } from './attempts';
import { DIGEST_MODES } from './defaults';
import type { Keyring } from './encryption';
import { routingOf } from './input';
import { describeTarget, ENCRYPTION_STATES, encryptionOf } from './stored-target';
import { CHANNEL_TYPE_NAMES, type ChannelTypeName } from './types';

/** A channel as the API gives it, without its secrets. */
export const channelSummarySchema = z.object({
  id: z.string(),
  type: z.enum(CHANNEL_TYPE_NAMES),
  name: z.string(),
  projects: z.array(z.string()).describe('The projects whose alerts it gets. Empty means all.'),
  kinds: z.array(z.enum(KINDS)).describe('The kinds of alert that it gets. Empty means all.'),
  minSeverity: z.enum(SEVERITIES),
  groupWaitSeconds: z.int().describe('How long a new alert waits, so that others can go in the same message.'),
  remindAfterSeconds: z
    .int()
    .describe('How often it is sent a critical alert that nobody has acknowledged. 0 means once.'),
  escalateAfterSeconds: z.int().describe('It gets only the alerts that have gone unacknowledged for this long.'),
  digest: z.enum(DIGEST_MODES).describe('Whether it gets the weekly digest. With `only` it gets no alerts.'),
  digestTimeZone: z.string(),
  nextDigestAt: z.iso.datetime().nullable(),
  enabled: z.boolean(),
  switchedOffBy: z.string().nullable().describe('The answer that made Runvigil switch it off, such as `HTTP 404`.'),
  destination: z.string().describe('The host name in its address.'),
  fields: z.record(z.string(), z.string().optional()).describe('The fields of its type that are not secret.'),
  secrets: z.array(z.string()).describe('The names of the secret fields that are set.'),
  encryption: z
    .enum(ENCRYPTION_STATES)
    .describe('How its secrets are stored. `unreadable` means that the server lacks their key.'),
  createdAt: z.iso.datetime(),
  lastAttemptAt: z.iso.datetime().nullable(),
  lastFault: z
    .string()
    .nullable()
    .describe('Why the last attempt failed, for all recipients or for some. Null if it succeeded.'),
});

export const changedChannelSchema = channelSummarySchema.extend({
  droppedSecrets: z
    .array(z.string())
    .describe('The secret fields that were cleared, because the host or port changed or they were unreadable.'),
});

export type ChannelSummary = z.infer<typeof channelSummarySchema>;
export type ChangedChannel = z.infer<typeof changedChannelSchema>;

export function summaryOf(row: ChannelRow, keys: Keyring): ChannelSummary {
  return {
    id: row.id,
    ...routingOf(row),
    type: row.type as ChannelTypeName,
    minSeverity: row.minSeverity as Severity,
    switchedOffBy: row.switchedOffBy,
    ...describeTarget(row),
    encryption: encryptionOf(row, keys),
    nextDigestAt: toIsoOrNull(row.enabled ? row.digestDueAt : null),
    createdAt: toIso(row.createdAt),
    lastAttemptAt: toIsoOrNull(row.lastAttemptAt),
    lastFault: row.lastFault,
  };
}
