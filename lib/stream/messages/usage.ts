import type { ModelTotal, Usage } from '@/lib/wire/meta';
import { count, dollars, fields, isFields, list, name } from '../raw';

export function usageOf(value: unknown): Usage | undefined {
  if (!isFields(value)) return undefined;
  const split = fields(value.cache_creation);
  const cacheWrite1h = count(split.ephemeral_1h_input_tokens) ?? 0;
  const cacheWrite5m = count(split.ephemeral_5m_input_tokens) ?? 0;
  return {
    tokens: {
      input: count(value.input_tokens) ?? 0,
      output: count(value.output_tokens) ?? 0,
      cacheRead: count(value.cache_read_input_tokens) ?? 0,
      cacheWrite: Math.max(count(value.cache_creation_input_tokens) ?? 0, cacheWrite5m + cacheWrite1h),
      cacheWrite1h,
      webSearches: count(fields(value.server_tool_use).web_search_requests) ?? 0,
    },
    fast: value.speed === 'fast' || undefined,
    usOnly: value.inference_geo === 'us' || undefined,
  };
}

export function totalsOf(byModel: unknown): ModelTotal[] | undefined {
  if (!isFields(byModel)) return undefined;
  return list(Object.keys(byModel)).map((key) => {
    const total = fields(byModel[String(key)]);
    return {
      model: name(total.canonicalModel) ?? name(key) ?? 'unknown',
      tokens: {
        input: count(total.inputTokens) ?? 0,
        output: count(total.outputTokens) ?? 0,
        cacheRead: count(total.cacheReadInputTokens) ?? 0,
        cacheWrite: count(total.cacheCreationInputTokens) ?? 0,
        cacheWrite1h: count(total.cacheCreationEphemeral1hInputTokens) ?? 0,
        webSearches: count(total.webSearchRequests) ?? 0,
      },
      costUsd: dollars(total.costUSD),
    };
  });
}
