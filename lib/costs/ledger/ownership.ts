import { byText, compoundKey, groupBy } from '@/lib/base/collections';

/** A message or a saved total that a session holds. A fork copies messages, but not saved totals. */
export interface Holding {
  id: string;
  sessionId: string;
  at: number;
  streamed: boolean;
}

/**
 * Decides which session pays for a message that several hold. It is the one whose stream showed the message, or else
 * the one that continued first from their shared history. A session that holds nothing but that history is the
 * original.
 */
export class Ownership {
  private readonly bySession: Map<string, Holding[]>;
  private readonly divergenceTimes = new Map<string, number>();

  constructor(holdings: Holding[]) {
    this.bySession = groupBy(holdings, (holding) => holding.sessionId);
  }

  ownerOf<MessageUsage extends Holding>(usages: MessageUsage[]): MessageUsage {
    return usages
      .toSorted((a, b) => byText(a.sessionId, b.sessionId))
      .reduce((owner, holder) => (this.beats(holder, owner) ? holder : owner));
  }

  private beats(a: Holding, b: Holding): boolean {
    if (a.streamed !== b.streamed) return a.streamed;
    return this.divergenceTime(a.sessionId, b.sessionId) < this.divergenceTime(b.sessionId, a.sessionId);
  }

  /** Returns when `sessionId` first held something that `otherId` lacks. */
  private divergenceTime(sessionId: string, otherId: string): number {
    const pair = compoundKey(sessionId, otherId);
    const known = this.divergenceTimes.get(pair);
    if (known !== undefined) return known;
    const shared = new Set(this.bySession.get(otherId)?.map((holding) => holding.id));
    const own = this.bySession.get(sessionId)?.filter((holding) => !shared.has(holding.id)) ?? [];
    const at = own.reduce((earliest, holding) => Math.min(earliest, holding.at), own[0]?.at ?? 0);
    this.divergenceTimes.set(pair, at);
    return at;
  }
}
