// Costs as flat tables, for a spreadsheet.

import type { CostFigures } from '@/lib/costs/figures';
import { type Columns, columnsVia } from '../columns';
import type { SessionSummary } from '../sessions/summary';
import type { Finding, KindSpend, ResumeOverhead } from './breakdown';
import type { CostGroup, CostReport, Grouping } from './report';
import type { Spender } from './spenders';
import type { Step } from './steps';

const MARKS: Columns<CostFigures> = {
  estimated: (figures) => figures.estimated,
  unpriced: (figures) => figures.unpriced,
};

const FIGURES: Columns<CostFigures> = {
  cost_usd: (figures) => figures.costUsd,
  list_cost_usd: (figures) => figures.listCostUsd,
  ...MARKS,
  subscription_usd: (figures) => figures.subscriptionUsd,
  input_tokens: ({ tokens }) => tokens.input,
  output_tokens: ({ tokens }) => tokens.output,
  cache_read_tokens: ({ tokens }) => tokens.cacheRead,
  cache_write_tokens: ({ tokens }) => tokens.cacheWrite,
  input_usd: ({ listUsdByKind }) => listUsdByKind.input,
  output_usd: ({ listUsdByKind }) => listUsdByKind.output,
  cache_read_usd: ({ listUsdByKind }) => listUsdByKind.cacheRead,
  cache_write_usd: ({ listUsdByKind }) => listUsdByKind.cacheWrite,
  web_search_usd: ({ listUsdByKind }) => listUsdByKind.webSearches,
  cache_saved_usd: (figures) => figures.cacheSavedUsd,
  carried_usd: (figures) => figures.carriedUsd,
  cache_expired_usd: (figures) => figures.cacheExpiredUsd,
  cache_broken_usd: (figures) => figures.cacheBrokenUsd,
  subagent_usd: (figures) => figures.subagentUsd,
};

type ReportLine = CostGroup & { outerKey: string };

export const linesOfReport = ({ groups }: CostReport): ReportLine[] =>
  groups.flatMap((group) => (group.groups ?? [group]).map((part) => ({ ...part, outerKey: group.key })));

export const reportColumns = ({ groupBy, thenBy }: Grouping): Columns<ReportLine> => ({
  [groupBy]: (line) => line.outerKey,
  ...(thenBy && { [thenBy]: (line: ReportLine) => line.key }),
  ...FIGURES,
});

const ABOUT_SESSION: Columns<SessionSummary> = {
  session: (session) => session.id,
  project: (session) => session.project,
  title: (session) => session.title,
  status: (session) => session.status,
  host: (session) => session.host,
  user: (session) => session.user,
  branch: (session) => session.branch,
  model: (session) => session.model,
  version: (session) => session.version,
  labels: ({ labels }) =>
    Object.entries(labels)
      .map(([key, value]) => `${key}=${value}`)
      .join('; '),
  started_at: (session) => session.startedAt,
  last_event_at: (session) => session.lastEventAt,
};

export const SESSION_COLUMNS: Columns<SessionSummary> = { ...ABOUT_SESSION, ...FIGURES };

export const SPENDER_COLUMNS: Columns<Spender> = {
  ...columnsVia((spender: Spender) => spender.session, ABOUT_SESSION),
  ...FIGURES,
};

export const KIND_COLUMNS: Columns<KindSpend> = {
  kind: (line) => line.kind,
  tokens: (line) => line.tokens,
  list_cost_usd: (line) => line.dollars,
  ...columnsVia((line: KindSpend) => line.figures, MARKS),
};

export const FINDING_COLUMNS: Columns<Finding> = {
  cause: (finding) => finding.cause,
  cost_usd: (finding) => finding.dollars,
  of_usd: (finding) => finding.whole,
  ...columnsVia((finding: Finding) => finding.figures, MARKS),
};

export const RESUME_COLUMNS: Columns<ResumeOverhead> = {
  project: (line) => line.key,
  fresh_tokens: (line) => line.freshTokens ?? null,
  resumed_tokens: (line) => line.resumedTokens ?? null,
  carried_usd: (line) => line.carriedUsd,
  list_cost_usd: (line) => line.listCostUsd,
  ...MARKS,
};

export const STEP_COLUMNS: Columns<Step> = {
  step: (step) => step.number,
  at: (step) => step.at,
  context_tokens: (step) => step.contextTokens,
  cache_read_tokens: (step) => step.cacheReadTokens,
  list_cost_usd: (step) => step.listCostUsd,
  compacted: (step) => step.compacted,
};
