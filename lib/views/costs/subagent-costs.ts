import { eq } from 'drizzle-orm';
import { z } from 'zod';
import type { Db } from '@/db/database';
import { spend } from '@/db/schema/ledger';
import { groupBy, mergeBy, sum } from '@/lib/base/collections';
import { toDollars } from '@/lib/base/money';
import type { Spend } from '@/lib/costs/spend';
import { spendSums } from '@/lib/costs/store/rollups';

export const subagentCostSchema = z.object({
  id: z.string().describe('The id of the call that started the subagent, or else its own.'),
  listCostUsd: z.number(),
  estimated: z.boolean().describe('Some of its output, or its last request, may be missing from the figure.'),
});

export type SubagentCost = z.infer<typeof subagentCostSchema>;

export interface PricedMessage {
  model: string;
  agent: string | null;
  output: number;
  nanos: number;
}

interface Share {
  id: string;
  nanos: number;
  estimated: boolean;
}

/** A stream omits most of a subagent's output, which only a result's total for the model includes. */
function sharesOfModel(messages: PricedMessage[], settled: Spend | undefined): Share[] {
  const byAgent = groupBy(messages, ({ agent }) => agent);
  const isComplete = settled !== undefined && settled.output <= sum(messages.map(({ output }) => output));
  const isPending = settled?.estimated !== 0;
  return [...byAgent].flatMap(([id, own]) => {
    if (id === null) return [];
    if (settled && byAgent.size === 1) return { id, nanos: settled.subagentNanos, estimated: isPending };
    return { id, nanos: sum(own.map(({ nanos }) => nanos)), estimated: isPending || !isComplete };
  });
}

/** Gives a subagent the ledger's figure for each model that only it used, and otherwise the sum of its messages. */
export async function loadSubagentCosts(db: Db, sessionId: string, messages: PricedMessage[]): Promise<SubagentCost[]> {
  if (messages.every(({ agent }) => agent === null)) return [];
  const settled = await db
    .select({ model: spend.model, ...spendSums(spend) })
    .from(spend)
    .where(eq(spend.sessionId, sessionId))
    .groupBy(spend.model);
  const settledByModel = new Map(settled.map((row) => [row.model, row]));
  const shares = [...groupBy(messages, ({ model }) => model)].flatMap(([model, own]) =>
    sharesOfModel(own, settledByModel.get(model)),
  );
  return mergeBy(
    shares,
    ({ id }) => id,
    (a, b) => ({ id: a.id, nanos: a.nanos + b.nanos, estimated: a.estimated || b.estimated }),
  ).map(({ id, nanos, estimated }) => ({ id, listCostUsd: toDollars(nanos), estimated }));
}
