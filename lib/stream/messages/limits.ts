import { amount, count, epochSeconds, type Fields, fields, list, type Message, name } from '../raw';
import type { Translation } from './translation';

/** Streams, subagents and transcripts each spell a retry differently. */
export function retry(source: Fields): Translation {
  return {
    meta: {
      kind: 'retry',
      attempt: count(source.attempt ?? source.retryAttempt) ?? 1,
      maxAttempts: count(source.max_retries ?? source.maxRetries),
      delayMs: count(source.retry_delay_ms ?? source.retryInMs) ?? 0,
      httpStatus: count(source.error_status ?? fields(source.error).status),
      error: name(source.error ?? source.error_category),
    },
  };
}

export function rateLimit(message: Message): Translation {
  const info = fields(message.rate_limit_info);
  const window = name(info.rateLimitType);
  const windows = { ...(window && { [window]: info }), ...fields(info.unifiedWindows) };
  return {
    meta: {
      kind: 'rate_limit',
      blocked: info.status === 'rejected' && info.isUsingOverage !== true,
      window,
      resetsAt: epochSeconds(info.resetsAt),
      windows: list(Object.keys(windows)).map((key) => {
        const { utilization, resetsAt } = fields(windows[String(key)]);
        return { name: name(key) ?? 'unknown', utilization: amount(utilization), resetsAt: epochSeconds(resetsAt) };
      }),
    },
  };
}
