// Reasons and activities are codes with parameters and hold no session content, so any reader may be shown them.
export const STATUSES = [
  'running',
  'retrying',
  'rate_limited',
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

export type Reason =
  | { code: 'retry'; attempt: number; maxAttempts?: number; httpStatus?: number; error?: string; nextAt: number }
  | { code: 'usage_limit'; window?: string; resetsAt?: number }
  | { code: 'silent'; who: 'model' | 'subagent' | 'start'; since: number; limitMs: number }
  | ({ code: 'tool_overdue'; limitMs: number } & ToolWait)
  | { code: 'interrupted'; duringTool: boolean }
  | { code: 'stopped'; by: 'stop' | 'max_silence' | 'max_duration'; limitMs?: number }
  | { code: 'max_turns' }
  | { code: 'max_budget' }
  | { code: 'api_error'; error?: string; httpStatus?: number }
  | { code: 'denied'; tools: string[] }
  | { code: 'error_result'; kind?: string }
  | {
      code: 'no_turn';
      exitCode?: number;
      signal?: string;
      fault?: 'not_started' | 'verbose_missing' | 'not_stream_json';
    }
  | { code: 'cut_short'; exitCode?: number; signal?: string; tool?: string }
  | { code: 'unheard'; since: number }
  | { code: 'abandoned'; since: number };

export type Activity =
  | { code: 'starting' | 'model'; since: number }
  | ({ code: 'tool' } & ToolWait)
  | { code: 'background'; tasks: number }
  | { code: 'host_offline'; since: number };

declare module '@/db/json' {
  interface JsonTypes {
    reason: Reason;
    activity: Activity;
  }
}
