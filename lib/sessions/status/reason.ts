// Reasons and activities are codes with parameters and hold no session content, so any reader may be shown them.
import type { z } from 'zod';
import type { reasonSchema } from './reason-schema';

export const STATUSES = [
  'running',
  'retrying',
  'rate_limited',
  'waiting',
  'stuck',
  'idle',
  'succeeded',
  'interrupted',
  'failed',
  'lost',
] as const;

export type Status = (typeof STATUSES)[number];

export interface ToolWait {
  tool: string;
  callId: string;
  since: number;
}

export type Reason = z.infer<typeof reasonSchema>;

export type Activity =
  | { code: 'starting' | 'model'; since: number }
  | ({ code: 'tool' } & ToolWait)
  | { code: 'hook'; hook: string; since: number }
  | { code: 'background'; tasks: number }
  | { code: 'wake_up'; wakesAt: number }
  | { code: 'host_offline'; since: number };

declare module '@/db/json' {
  interface JsonTypes {
    reason: Reason;
    activity: Activity;
  }
}
