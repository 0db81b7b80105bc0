import type { WireEvent } from '@/lib/wire/event';

/**
 * Dates the events of an old file that have no timestamp. A nearby timestamp in the same session is more accurate than
 * the file's modification time, which is used only if the session has none.
 */
export class Backdater {
  private last?: { sessionId: string; at: number };

  apply(events: WireEvent[]): WireEvent[] {
    const nextStamps = this.nextStamps(events);
    return events.map((event, index) => {
      const { sessionId } = event;
      const before = this.last?.sessionId === sessionId ? this.last.at : undefined;
      // A new turn may begin days after the one before it.
      const near = event.meta.kind === 'init' ? (nextStamps[index] ?? before) : (before ?? nextStamps[index]);
      const at = event.clock === 'cli' ? event.at : near;
      if (at !== undefined) this.last = { sessionId, at };
      return event.clock === 'cli' ? event : { ...event, at: at ?? event.at, clock: 'guess' };
    });
  }

  private nextStamps(events: WireEvent[]): (number | undefined)[] {
    const bySession = new Map<string, number>();
    return events
      .toReversed()
      .map(({ sessionId, clock, at }) => {
        if (clock === 'cli') bySession.set(sessionId, at);
        return bySession.get(sessionId);
      })
      .reverse();
  }
}
