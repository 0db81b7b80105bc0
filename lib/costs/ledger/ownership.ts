import { byText, compoundKey, groupBy } from '@/lib/base/collections';

/** Something that a session shows: a message, or a saved total, which a fork does not copy. */
export interface Mark {
  id: string;
  sessionId: string;
  at: number;
  streamed: boolean;
}

/**
 * Decides which of the sessions that show a message pays for it: the one whose stream showed it, else the one that
 * went on from their shared history first. A session that has nothing but that history is where it came from.
 */
export class Ownership {
  private readonly bySession: Map<string, Mark[]>;
  private readonly departures = new Map<string, number>();

  constructor(marks: Mark[]) {
    this.bySession = groupBy(marks, (mark) => mark.sessionId);
  }

  ownerOf<MessageUsage extends Mark>(usages: MessageUsage[]): MessageUsage {
    return usages
      .toSorted((a, b) => byText(a.sessionId, b.sessionId))
      .reduce((owner, rival) => (this.beats(rival, owner) ? rival : owner));
  }

  private beats(a: Mark, b: Mark): boolean {
    if (a.streamed !== b.streamed) return a.streamed;
    return this.departure(a.sessionId, b.sessionId) < this.departure(b.sessionId, a.sessionId);
  }

  /** When `sessionId` first showed something that `otherId` lacks. */
  private departure(sessionId: string, otherId: string): number {
    const pair = compoundKey(sessionId, otherId);
    const known = this.departures.get(pair);
    if (known !== undefined) return known;
    const shared = new Set(this.bySession.get(otherId)?.map((mark) => mark.id));
    const own = this.bySession.get(sessionId)?.filter((mark) => !shared.has(mark.id)) ?? [];
    const at = own.reduce((earliest, mark) => Math.min(earliest, mark.at), own[0]?.at ?? 0);
    this.departures.set(pair, at);
    return at;
  }
}
