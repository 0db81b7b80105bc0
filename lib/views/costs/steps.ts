import { and, eq, sql } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { messages } from '@/db/schema/ledger';
import { sessions } from '@/db/schema/sessions';
import { chunksOf, sum } from '@/lib/base/collections';
import { notFound } from '@/lib/base/errors';
import { toDollars } from '@/lib/base/money';
import { toIso } from '@/lib/base/time';
import { priceListOf } from '@/lib/costs/prices/price-list';
import { loadKeysBySeq } from '@/lib/events/store';
import { billFor, billTotal } from '@/lib/pricing/pricing';
import { loadSettings } from '@/lib/settings/store';
import { promptSize } from '@/lib/wire/tokens';
import { loadSubagentCosts, type PricedMessage, subagentCostSchema } from './subagent-costs';

/** A step is one request of the main conversation. In a long session, it merges several in a row. */
const stepSchema = z.object({
  number: z.int().describe('The number of its first request, counting from 1.'),
  requests: z.int(),
  at: z.iso.datetime(),
  eventKey: z.string().nullable(),
  contextTokens: z.int().describe('The size of the largest prompt among its requests.'),
  cacheReadTokens: z.int().describe('The part of that prompt that was read from the cache.'),
  listCostUsd: z.number().describe('At list prices, including the subagent requests that followed.'),
  compacted: z.boolean().describe('The context was compacted just before one of its requests.'),
});

export type Step = z.infer<typeof stepSchema>;

export const stepsSchema = z.object({
  items: z.array(stepSchema),
  subagents: z.array(subagentCostSchema),
  requests: z.int(),
  promptTokens: z.int(),
  unplacedUsd: z.number().describe('The cost that is in no step: output and requests that only a result reported.'),
});

export type Steps = z.infer<typeof stepsSchema>;

const MAX_POINTS = 240;

function merged(steps: Step[]): Step {
  const largest = steps.reduce((a, b) => (b.contextTokens > a.contextTokens ? b : a));
  return {
    ...(steps[0] as Step),
    requests: steps.length,
    contextTokens: largest.contextTokens,
    cacheReadTokens: largest.cacheReadTokens,
    listCostUsd: sum(steps.map((step) => step.listCostUsd)),
    compacted: steps.some((step) => step.compacted),
  };
}

/** Merges neighbouring steps, so that a long session has no more points than a chart can show. */
export function forChart(steps: Steps): Steps {
  return { ...steps, items: chunksOf(steps.items, Math.max(1, Math.ceil(steps.requests / MAX_POINTS))).map(merged) };
}

export async function loadSteps(db: Db, sessionId: string): Promise<Steps> {
  const [session] = await db.select({ listNanos: sessions.listNanos }).from(sessions).where(eq(sessions.id, sessionId));
  if (!session) throw notFound('session');
  const { prices } = priceListOf(await loadSettings(db));
  const { at, model, subagent, agent, fast, usOnly, compacted } = messages;
  const { input, output, cacheRead, cacheWrite } = messages;
  const rows = await db
    .select({
      message: {
        at,
        model,
        subagent,
        agent,
        fast,
        usOnly,
        compacted,
        input,
        output,
        cacheRead,
        cacheWrite,
        cacheWrite1h: sql`coalesce(${messages.cacheWrite1h}, 0)`.mapWith(Number),
        webSearches: sql`coalesce(${messages.webSearches}, 0)`.mapWith(Number),
      },
      seq: messages.seq,
    })
    .from(messages)
    .where(and(eq(messages.sessionId, sessionId), messages.owned))
    .orderBy(messages.seq);

  const eventKeys = await loadKeysBySeq(db, sessionId, ['assistant', 'usage']);
  const steps: Step[] = [];
  const priced: PricedMessage[] = [];
  let placedNanos = 0;
  for (const { message, seq } of rows) {
    const contextTokens = promptSize(message);
    const bill = billFor(prices, message.model, message, { ...message, promptSize: contextTokens });
    const nanos = bill ? billTotal(bill) : 0;
    priced.push({ ...message, nanos });
    const last = steps.at(-1);
    if (message.subagent && !last) continue;
    placedNanos += nanos;
    if (message.subagent && last) last.listCostUsd += toDollars(nanos);
    else {
      steps.push({
        number: steps.length + 1,
        requests: 1,
        at: toIso(message.at),
        eventKey: eventKeys.get(seq) ?? null,
        contextTokens,
        cacheReadTokens: message.cacheRead,
        listCostUsd: toDollars(nanos),
        compacted: message.compacted,
      });
    }
  }
  return {
    items: steps,
    subagents: await loadSubagentCosts(db, sessionId, priced),
    requests: steps.length,
    promptTokens: sum(steps.map((step) => step.contextTokens)),
    unplacedUsd: toDollars(Math.max(0, session.listNanos - placedNanos)),
  };
}
