import { sum } from '@/lib/base/collections';
import { toDollars } from '@/lib/base/money';
import { PRICES } from '@/lib/pricing/built-in';
import { canonicalModel } from '@/lib/pricing/models';
import { billFor, billTotal } from '@/lib/pricing/pricing';
import { envelopeOf } from '@/lib/stream/messages/envelope';
import { translate } from '@/lib/stream/messages/translate';
import type { Message } from '@/lib/stream/raw';
import type { MetaOf, ModelTotal, Usage } from '@/lib/wire/meta';
import { promptSize, type Tokens } from '@/lib/wire/tokens';

interface Response {
  usd: number;
  promptTokens: number;
  isSubagent: boolean;
}

interface SessionCost {
  /** The responses that no result has reported yet, by their keys. */
  open: Map<string, Response>;
  model?: string;
  wasCompacted?: boolean;
  /** The CLI's running total at the session's last result. */
  totalUsd?: number;
  /** This is when that result was read. */
  reportedAt?: number;
}

const costOf = (totals: ModelTotal[]): number => sum(totals.map(({ costUsd = 0 }) => costUsd));

const cacheOf = ({ cacheRead, cacheWrite }: Tokens): number => cacheRead + cacheWrite;

function listUsd(model: string, { tokens, fast = false, usOnly = false }: Usage, size: number): number | undefined {
  const bill = billFor(PRICES, canonicalModel(model), tokens, { at: Date.now(), fast, usOnly, promptSize: size });
  return bill && toDollars(billTotal(bill));
}

/** The first total of a resumed or forked run includes earlier runs, which shows as tokens that this turn did not use. */
function isInherited({ open, wasCompacted }: SessionCost, { totals = [], usage }: MetaOf<'result'>): boolean {
  const ofSubagents = sum([...open.values()].map((response) => (response.isSubagent ? response.promptTokens : 0)));
  const used = ofSubagents + (usage ? cacheOf(usage.tokens) : 0);
  return !wasCompacted && totals.some(({ tokens }) => cacheOf(tokens) > used);
}

/** Returns what a turn added to the CLI's running total, and never less than the list price of its own tokens. */
function shareOf(session: SessionCost, result: MetaOf<'result'>): number {
  const { sinceLast, totals = [], usage, totalUsd = costOf(totals) } = result;
  if (sinceLast?.length) return costOf(sinceLast);
  const model = session.model ?? totals.toSorted((a, b) => cacheOf(b.tokens) - cacheOf(a.tokens))[0]?.model;
  const mainUsd = model && usage ? listUsd(model, usage, 0) : undefined;
  const ownUsd = sum([...session.open.values()].map(({ usd, isSubagent }) => (isSubagent ? usd : 0))) + (mainUsd ?? 0);
  const before = session.totalUsd;
  if (before === undefined) return mainUsd !== undefined && isInherited(session, result) ? ownUsd : totalUsd;
  // A total that fell has started again from zero.
  return totalUsd < before ? totalUsd : Math.max(ownUsd, totalUsd - before);
}

/**
 * Adds up what a command's runs have spent, without the server. A response counts at its list price until a result
 * reports what its turn cost. This is simpler than the server's ledger, because it only has to decide when to stop.
 */
export class CostMeter {
  usd = 0;
  private readonly sessions = new Map<string | undefined, SessionCost>();
  /** This holds the keys of all responses, because a fork's transcript repeats those of its parent. */
  private readonly countedKeys = new Set<string>();

  constructor(
    private readonly startedAt: number,
    private readonly onUnpriced: (model: string) => void,
  ) {}

  read(message: Message, now: number): void {
    const { origin, sessionId, stamp = this.startedAt, subagent } = envelopeOf(message);
    const session: SessionCost = this.sessions.get(sessionId) ?? { open: new Map() };
    // A transcript holds what earlier commands spent, and may be read after a result that includes its rows.
    if (origin === 'transcript' && stamp < (session.reportedAt ?? this.startedAt)) return;
    const meta = translate(message)?.meta;
    this.sessions.set(sessionId, session);
    if (meta?.kind === 'assistant') this.readResponse(session, meta, subagent !== undefined);
    if (meta?.kind === 'compaction') session.wasCompacted = true;
    if (meta?.kind !== 'result') return;

    this.usd += shareOf(session, meta) - sum([...session.open.values()].map(({ usd }) => usd));
    this.sessions.set(sessionId, { open: new Map(), totalUsd: meta.totalUsd || session.totalUsd, reportedAt: now });
  }

  private readResponse(session: SessionCost, meta: MetaOf<'assistant'>, isSubagent: boolean): void {
    const { messageId, model, usage } = meta;
    if (!messageId || !model || !usage) return;
    if (!isSubagent) session.model = model;
    const promptTokens = promptSize(usage.tokens);
    // Some gateways give every response the same id, but each request has a longer prompt than the one before.
    const key = `${messageId} ${promptTokens}`;
    if (this.countedKeys.has(key) && !session.open.has(key)) return;
    this.countedKeys.add(key);
    const priced = listUsd(model, usage, promptTokens);
    if (priced === undefined) this.onUnpriced(model);
    // A response repeats its usage with each of its blocks.
    const before = session.open.get(key)?.usd ?? 0;
    const usd = Math.max(before, priced ?? 0);
    session.open.set(key, { usd, promptTokens, isSubagent });
    this.usd += usd - before;
  }
}
