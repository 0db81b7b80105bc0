// Defines the columns of the CSV and JSON exports.

import type { CostFigures } from '@/lib/costs/figures';
import { type Columns, columnsVia } from '../columns';
import type { SessionSummary } from '../sessions/summary';
import type { CauseSpend, KindSpend, ResumeOverhead } from './breakdown';
import type { CostGroup, CostReport, Grouping } from './report';
import type { SessionCost } from './session-costs';
import type { Step } from './steps';

const FLAGS: Columns<CostFigures> = {
  estimated: (figures) => figures.estimated,
  unpriced: (figures) => figures.unpriced,
};

const FIGURES: Columns<CostFigures> = {
  cost_usd: (figures) => figures.costUsd,
  list_cost_usd: (figures) => figures.listCostUsd,
  ...FLAGS,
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

type ReportRow = CostGroup & { outerKey: string };

export const rowsOfReport = ({ groups }: CostReport): ReportRow[] =>
  groups.flatMap((group) => (group.groups ?? [group]).map((part) => ({ ...part, outerKey: group.key })));

export const reportColumns = ({ groupBy, thenBy }: Grouping): Columns<ReportRow> => ({
  [groupBy]: (row) => row.outerKey,
  ...(thenBy && { [thenBy]: (row: ReportRow) => row.key }),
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

/** This comes last, so that a spreadsheet that reads the earlier columns by position keeps working. */
const PERSON: Columns<SessionSummary> = { person: (session) => session.person?.key ?? null };

export const SESSION_COLUMNS: Columns<SessionSummary> = { ...ABOUT_SESSION, ...FIGURES, ...PERSON };

export const SESSION_COST_COLUMNS: Columns<SessionCost> = {
  ...columnsVia((sessionCost: SessionCost) => sessionCost.session, ABOUT_SESSION),
  ...FIGURES,
  ...columnsVia((sessionCost: SessionCost) => sessionCost.session, PERSON),
};

export const KIND_COLUMNS: Columns<KindSpend> = {
  kind: (row) => row.kind,
  tokens: (row) => row.tokens,
  list_cost_usd: (row) => row.dollars,
  ...columnsVia((row: KindSpend) => row.figures, FLAGS),
};

export const CAUSE_COLUMNS: Columns<CauseSpend> = {
  cause: (row) => row.cause,
  cost_usd: (row) => row.dollars,
  of_usd: (row) => row.whole,
  ...columnsVia((row: CauseSpend) => row.figures, FLAGS),
};

export const RESUME_COLUMNS: Columns<ResumeOverhead> = {
  project: (row) => row.key,
  fresh_tokens: (row) => row.freshTokens ?? null,
  resumed_tokens: (row) => row.resumedTokens ?? null,
  carried_usd: (row) => row.carriedUsd,
  list_cost_usd: (row) => row.listCostUsd,
  ...FLAGS,
};

export const STEP_COLUMNS: Columns<Step> = {
  step: (step) => step.number,
  at: (step) => step.at,
  context_tokens: (step) => step.contextTokens,
  cache_read_tokens: (step) => step.cacheReadTokens,
  list_cost_usd: (step) => step.listCostUsd,
  compacted: (step) => step.compacted,
};
