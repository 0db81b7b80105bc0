import { count, dollars, fields, list, type Message, name, text } from '../raw';
import { resultEnding } from './ending';
import type { Translation } from './translation';
import { totalsOf, usageOf } from './usage';

function errorsOf(message: Message): string | undefined {
  const errors = list(message.errors).flatMap((error) => text(error) ?? []);
  // The CLI's notes to its own developers explain nothing to a user.
  return text(errors.filter((error) => !error.startsWith('[ede_diagnostic]')).join('\n'));
}

export function result(message: Message): Translation {
  return {
    meta: {
      kind: 'result',
      subtype: name(message.subtype),
      isError: message.is_error === true,
      terminalReason: name(message.terminal_reason),
      ending: resultEnding(message),
      isFromTask: fields(message.origin).kind === 'task-notification' || undefined,
      error: name(message.startup_failure_reason ?? message.api_error),
      httpStatus: count(message.api_error_status),
      index: count(message.result_index),
      steps: count(message.num_turns),
      durationMs: count(message.duration_ms),
      subagents: count(fields(message.subagent_stats).spawned),
      denials: list(message.permission_denials)
        .map(fields)
        .map((denial) => ({ tool: name(denial.tool_name) ?? 'unknown', callId: name(denial.tool_use_id) })),
      totalUsd: dollars(message.total_cost_usd ?? message.cost_usd),
      usage: usageOf(message.usage),
      totals: totalsOf(message.modelUsage),
      sinceLast: totalsOf(message.model_usage_since_last_result),
    },
    content: { text: errorsOf(message) ?? text(message.result) },
  };
}

/** A transcript's `cost-state` row. Its start time stays the same for as long as the total keeps counting. */
export function savedTotal(row: Message): Translation {
  const counterId = typeof row.startTime === 'number' ? String(row.startTime) : name(row.startTime);
  return {
    meta: { kind: 'saved_total', counterId, totals: totalsOf(row.modelUsage, row.hasUnknownModelCost === true) ?? [] },
  };
}
