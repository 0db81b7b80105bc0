import { z } from 'zod';
import { MINUTE } from '@/lib/base/time';
import { defineChannelType } from '../channel-type';
import { httpRequest, httpUrl, outcomeOf } from '../http-client';

/** Lets an outside monitor notice that Runvigil is down, because the requests then stop. */
export const heartbeat = defineChannelType({
  name: 'heartbeat',
  label: 'Heartbeat',
  fields: { url: { label: 'Address to fetch every minute', example: 'https://…', secret: true } },
  target: z.strictObject({ url: httpUrl }),
  minIntervalMs: MINUTE,
  isHeartbeat: true,

  send: async ({ url }, _notifications, context) => outcomeOf(await httpRequest(url, undefined, context)),
});
