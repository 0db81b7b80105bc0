import { z } from 'zod';
import { MINUTE } from '@/lib/base/time';
import { call, httpUrl, outcomeOf } from '../http-client';
import { service } from '../service';

/** It carries no alerts. An outside monitor takes its absence for one. */
export const heartbeat = service({
  target: z.strictObject({ url: httpUrl }),
  gapMs: MINUTE,
  send: async ({ url }, _notifications, context) => outcomeOf(await call(url, undefined, context)),
});
