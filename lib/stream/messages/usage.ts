import type { ModelTotal, Usage } from '@/lib/wire/meta';
import type { Tokens } from '@/lib/wire/tokens';
import { count, dollars, type Fields, fields, isFields, list, name } from '../raw';

/** Iterations of other types are already counted in the message's own tokens. */
const BILLED_SEPARATELY = new Set<unknown>(['advisor_message', 'compaction']);

function tokensOf(usage: Fields): Tokens {
  const split = fields(usage.cache_creation);
  const cacheWrite1h = count(split.ephemeral_1h_input_tokens) ?? 0;
  const cacheWrite5m = count(split.ephemeral_5m_input_tokens) ?? 0;
  return {
    input: count(usage.input_tokens) ?? 0,
    output: count(usage.output_tokens) ?? 0,
    cacheRead: count(usage.cache_read_input_tokens) ?? 0,
    cacheWrite: Math.max(count(usage.cache_creation_input_tokens) ?? 0, count(cacheWrite5m + cacheWrite1h) ?? 0),
    cacheWrite1h,
    webSearches: count(fields(usage.server_tool_use).web_search_requests) ?? 0,
  };
}

export function usageOf(value: unknown): Usage | undefined {
  if (!isFields(value)) return undefined;
  const sideRequests = list(value.iterations)
    .map(fields)
    .filter(({ type }) => BILLED_SEPARATELY.has(type))
    .map((iteration) => ({ model: name(iteration.model), tokens: tokensOf(iteration) }));
  return {
    tokens: tokensOf(value),
    fast: value.speed === 'fast' || undefined,
    usOnly: value.inference_geo === 'us' || undefined,
    sideRequests: sideRequests.length > 0 ? sideRequests : undefined,
  };
}

/** A transcript does not say which model's cost was a guess, so `hasGuess` marks them all. */
export function totalsOf(byModel: unknown, hasGuess = false): ModelTotal[] | undefined {
  if (!isFields(byModel)) return undefined;
  return list(Object.keys(byModel)).map((key) => {
    const total = fields(byModel[String(key)]);
    const model = name(total.canonicalModel) ?? name(key) ?? 'unknown';
    return {
      model,
      tokens: {
        input: count(total.inputTokens) ?? 0,
        output: count(total.outputTokens) ?? 0,
        cacheRead: count(total.cacheReadInputTokens) ?? 0,
        cacheWrite: count(total.cacheCreationInputTokens) ?? 0,
        cacheWrite1h: count(total.cacheCreationEphemeral1hInputTokens) ?? 0,
        webSearches: count(total.webSearchRequests) ?? 0,
      },
      costUsd: dollars(total.costUSD),
      requestedModel: key === model ? undefined : name(key),
      provider: name(total.provider),
      isGuess: hasGuess || total.costBasis === 'unknown' || undefined,
    };
  });
}
