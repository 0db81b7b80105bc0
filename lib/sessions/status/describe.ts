import { firstLine, formatDuration, formatUsd, formatUtc, plural } from '@/lib/base/format';
import { questionsIn } from '@/lib/stream/requests';
import { subjectOfCall } from '@/lib/stream/tool-input';
import type { Content } from '@/lib/wire/event';
import { revealHidden } from '@/lib/wire/text';
import { endingOf } from './endings';
import type { Activity, Reason, ToolWait } from './reason';

type ReasonOf<Code extends Reason['code']> = Extract<Reason, { code: Code }>;

const API_ERRORS = new Map([
  ['authentication_failed', 'Authentication failed; check the API key or sign-in'],
  ['oauth_org_not_allowed', 'The account’s organisation is not allowed'],
  ['billing_error', 'Billing error; check the account’s credit'],
  ['rate_limit', 'The API’s rate limit was hit'],
  ['overloaded', 'The API is overloaded'],
  ['invalid_request', 'The API refused the request'],
  ['model_not_found', 'The model was not found'],
  ['max_output_tokens', 'The reply passed the output limit'],
  ['connection_failed', 'The API could not be reached'],
]);

const WINDOWS = new Map([
  ['five_hour', '5-hour'],
  ['seven_day', 'weekly'],
]);

const words = (code: string): string => code.replaceAll('_', ' ');

export const windowLabel = (window: string | undefined): string =>
  `${window ? `${WINDOWS.get(window) ?? words(window)} ` : ''}usage limit`;

export function describeApiError({ error, httpStatus }: { error?: string; httpStatus?: number }): string {
  // Releases label a 529 as a rate limit or as a server error.
  const label = API_ERRORS.get(httpStatus === 529 ? 'overloaded' : (error ?? '')) ?? 'The API request failed';
  return httpStatus ? label.replace(/;|$/, ` (HTTP ${httpStatus})$&`) : label;
}

export function describeUsageLimit({ window, resetsAt }: Omit<ReasonOf<'usage_limit'>, 'code'>, now: number): string {
  const limit = `The ${windowLabel(window)} was reached`;
  if (resetsAt === undefined) return limit;
  return resetsAt > now
    ? `${limit}; it resets in ${formatDuration(resetsAt - now)}`
    : `${limit}; it reset ${formatDuration(now - resetsAt)} ago`;
}

export function toolLabel({ tool, callId }: Omit<ToolWait, 'since'>, detail?: Content): string {
  const subject = subjectOfCall(detail?.inputs?.find(({ id }) => id === callId)?.input);
  return subject ? `${tool} \`${firstLine(subject, 80).replaceAll('`', "'")}\`` : tool;
}

export function describeRequest(
  { kind, tool, callId = '' }: Pick<ReasonOf<'waiting'>, 'kind' | 'tool' | 'callId'>,
  detail?: Content,
): string {
  if (kind === 'plan') return 'Asks for approval of its plan';
  if (kind === 'permission')
    return `Asks for permission${tool ? ` to use ${revealHidden(toolLabel({ tool, callId }, detail))}` : ''}`;
  const [question] = questionsIn(detail?.inputs?.find(({ id }) => id === callId)?.input);
  return question ? `Asks “${revealHidden(firstLine(question.text, 120))}”` : 'Asks a question';
}

function describeExit({ exitCode, signal }: { exitCode?: number; signal?: string }): string {
  if (signal) return `The command was killed by ${signal}`;
  return exitCode === undefined ? 'The output ended' : `The command exited with status ${exitCode}`;
}

function withText(sentence: string, text: string | undefined): string {
  return text?.trim() ? `${sentence}: ${firstLine(text, 200)}` : sentence;
}

/** The CLI's own words, where there are any, say more than our advice. */
export function describeEnding(name: string, text?: string): string {
  const ending = endingOf(name);
  if (!ending || ending.status === 'succeeded') return `The turn ended (${words(name)})`;
  return text?.trim() ? withText(ending.what, text) : `${ending.what}; ${ending.advice}`;
}

function describeWakeUp(wakesAt: number, now: number): string {
  const when = wakesAt > now ? `in ${formatDuration(wakesAt - now)}` : `due ${formatDuration(now - wakesAt)} ago`;
  return `Waiting for its wake-up at ${formatUtc(wakesAt)}, ${when}`;
}

function noTurn(reason: ReasonOf<'no_turn'>, stderr?: string): string {
  if (reason.fault === 'verbose_missing') return 'Claude Code refused to start: stream-json output needs `--verbose`';
  if (reason.fault === 'not_stream_json')
    return 'The command wrote no stream-json; give claude `--output-format stream-json --verbose`';
  const sentence =
    reason.fault === 'not_started' ? 'The command could not be started' : `${describeExit(reason)} before any turn`;
  return withText(sentence, stderr?.trimEnd().split('\n').at(-1));
}

function retry(reason: ReasonOf<'retry'>, now: number): string {
  const attempt = `Retry ${reason.attempt}${reason.maxAttempts ? ` of ${reason.maxAttempts}` : ''}`;
  return `${describeApiError(reason)}. ${attempt} ${reason.nextAt > now ? `in ${formatDuration(reason.nextAt - now)}` : 'is under way'}`;
}

export function describeStop({ by, limitMs = 0, limitUsd = 0 }: Omit<ReasonOf<'stopped'>, 'code'>): string {
  if (by === 'stop') return 'Stopped from the dashboard';
  if (by === 'max_cost') return `Stopped by \`--max-cost\`, after more than ${formatUsd(limitUsd)}`;
  const limit = formatDuration(limitMs);
  return by === 'max_silence'
    ? `Stopped by \`--max-silence\`, after ${limit} with no progress`
    : `Stopped by \`--max-duration\`, after ${limit}`;
}

const SILENT = {
  model: 'The model has been silent',
  subagent: 'A subagent or task has been silent',
  start: 'The run has not started',
};

/** `detail` is the content of the event that the reason points to, where the reader may see it. */
export function describeReason(reason: Reason, now: number, detail?: Content): string {
  switch (reason.code) {
    case 'retry':
      return retry(reason, now);
    case 'usage_limit':
      return describeUsageLimit(reason, now);
    case 'silent':
      return `${SILENT[reason.who]} for ${formatDuration(now - reason.since)}; its limit is ${formatDuration(reason.limitMs)}`;
    case 'tool_overdue':
      return `${toolLabel(reason, detail)} has run ${formatDuration(now - reason.since)}; its limit is ${formatDuration(reason.limitMs)}`;
    case 'waiting':
      return `${describeRequest(reason, detail)}, for ${formatDuration(now - reason.since)}`;
    case 'hook_overdue':
      return `The hook ${reason.hook} has run ${formatDuration(now - reason.since)} and has not finished`;
    case 'interrupted':
      return `Interrupted while ${reason.duringTool ? 'a tool was running' : 'the model was answering'}`;
    case 'stopped':
      return describeStop(reason);
    case 'ending':
      return describeEnding(reason.name, detail?.text);
    case 'max_turns':
      return describeEnding('max_turns');
    case 'max_budget':
      return describeEnding('budget_exhausted');
    case 'wake_up_missed':
      return `${describeExit(reason)} before the wake-up that it had scheduled for ${formatUtc(reason.wakesAt)}`;
    case 'api_error':
      return withText(describeApiError(reason).replace(/;.*/, detail?.text ? '' : '$&'), detail?.text);
    case 'denied':
      return `Ended in an error after permission was denied for ${reason.tools.join(', ')}`;
    case 'error_result':
      return withText(`Ended in an error${reason.kind ? ` (${words(reason.kind)})` : ''}`, detail?.text);
    case 'no_turn':
      return noTurn(reason, detail?.text);
    case 'cut_short':
      return `${describeExit(reason)} ${reason.tool ? `while ${reason.tool} was running` : 'in the middle of a turn'}, with no result`;
    case 'unheard':
      return `Its agent fell silent ${formatDuration(now - reason.since)} ago, with no result; the machine may be gone`;
    case 'abandoned':
      return `Its log stopped growing ${formatDuration(now - reason.since)} ago, with no result`;
  }
}

export function describeActivity(activity: Activity, now: number, detail?: Content): string {
  if (activity.code === 'background') return `Waiting for ${plural(activity.tasks, 'background task')}`;
  if (activity.code === 'wake_up') return describeWakeUp(activity.wakesAt, now);
  const age = formatDuration(now - activity.since);
  switch (activity.code) {
    case 'starting':
      return `Starting, for ${age}`;
    case 'model':
      return `Waiting for the model, for ${age}`;
    case 'tool':
      return `${toolLabel(activity, detail)}, for ${age}`;
    case 'hook':
      return `Running the hook ${activity.hook}, for ${age}`;
    case 'host_offline':
      return `Its host has been offline for ${age}`;
  }
}
