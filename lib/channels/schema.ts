import { z } from 'zod';
import { KINDS } from '@/lib/alerts/rules';
import { SEVERITIES } from '@/lib/alerts/severity';
import { timeZoneParam } from '@/lib/query/params';
import { name } from '@/lib/wire/fields';
import { DEFAULT_GROUP_WAIT_SECONDS, DEFAULT_REMIND_AFTER_SECONDS, DIGEST_MODES, MAX_DELAY_SECONDS } from './defaults';
import { CHANNEL_TYPE_NAMES, CHANNEL_TYPES } from './types';

/** Any other fields of the body are the target, which the channel's type validates. */
export const routingSchema = z.looseObject({
  name,
  type: z.enum(CHANNEL_TYPE_NAMES),
  projects: z.array(name).max(200).default([]),
  kinds: z.array(z.enum(KINDS)).max(KINDS.length).default([]),
  minSeverity: z.enum(SEVERITIES).default('info'),
  groupWaitSeconds: z.int().min(0).max(3600).default(DEFAULT_GROUP_WAIT_SECONDS),
  remindAfterSeconds: z.int().min(0).max(MAX_DELAY_SECONDS).default(DEFAULT_REMIND_AFTER_SECONDS),
  escalateAfterSeconds: z.int().min(0).max(MAX_DELAY_SECONDS).default(0),
  digest: z.enum(DIGEST_MODES).default('off'),
  digestTimeZone: timeZoneParam,
  enabled: z.boolean().default(true),
});

/** The whole body for each type of channel, as the OpenAPI document shows it. */
export const channelSchemas = CHANNEL_TYPES.map((type) =>
  z
    .strictObject({
      ...routingSchema.shape,
      type: z.literal(type.name),
      ...type.target.shape,
    })
    .meta({ title: type.name }),
);

/** A target's fields hold addresses and keys, so the audit log records only that they were set. */
export function withoutTarget(body: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(body).map(([field, value]) => [field, field in routingSchema.shape ? value : 'set']),
  );
}
