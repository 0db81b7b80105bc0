// Costs as flat rows, for a spreadsheet.
import type { Row } from '@/lib/http/download';
import type { SessionSummary } from '@/lib/sessions/read/summary';
import type { CostFigures } from '../figures';
import type { CostReport, Grouping } from './report';

function rowOfFigures(figures: CostFigures): Row {
  const { tokens, listUsdByKind: usd } = figures;
  return {
    cost_usd: figures.costUsd,
    list_cost_usd: figures.listCostUsd,
    estimated: figures.estimated,
    unpriced: figures.unpriced,
    subscription_usd: figures.subscriptionUsd,
    input_tokens: tokens.input,
    output_tokens: tokens.output,
    cache_read_tokens: tokens.cacheRead,
    cache_write_tokens: tokens.cacheWrite,
    input_usd: usd.input,
    output_usd: usd.output,
    cache_read_usd: usd.cacheRead,
    cache_write_usd: usd.cacheWrite,
    web_search_usd: usd.webSearches,
    cache_saved_usd: figures.cacheSavedUsd,
    carried_usd: figures.carriedUsd,
    cache_expired_usd: figures.cacheExpiredUsd,
    cache_broken_usd: figures.cacheBrokenUsd,
    subagent_usd: figures.subagentUsd,
  };
}

export function rowsOfReport({ groups }: CostReport, { groupBy, thenBy }: Grouping): Row[] {
  return groups.flatMap((group) =>
    (group.groups ?? [group]).map((part) => ({
      [groupBy]: group.key,
      ...(thenBy && { [thenBy]: part.key }),
      ...rowOfFigures(part),
    })),
  );
}

export function rowOfSession(session: SessionSummary, figures: CostFigures = session): Row {
  const { id, project, title, status, host, user, branch, model, version, labels, startedAt, lastEventAt } = session;
  const tags = Object.entries(labels)
    .map(([key, value]) => `${key}=${value}`)
    .join('; ');
  const about = { session: id, project, title, status, host, user, branch, model, version, labels: tags };
  return { ...about, started_at: startedAt, last_event_at: lastEventAt, ...rowOfFigures(figures) };
}
