import { z } from 'zod';
import { MINUTE } from '@/lib/base/time';
import { defineChannelType } from '../channel-type';
import { call, httpUrl, outcomeOf } from '../http-client';

/** It carries no alerts. An outside monitor takes its absence for one. */
export const heartbeat = defineChannelType({
  name: 'heartbeat',
  label: 'Heartbeat',
  fields: { url: { label: 'Address to fetch every minute', example: 'https://…', secret: true } },
  target: z.strictObject({ url: httpUrl }),
  minIntervalMs: MINUTE,
  isHeartbeat: true,

  send: async ({ url }, _notifications, context) => outcomeOf(await call(url, undefined, context)),
});
