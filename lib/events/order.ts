import { byText, groupBy } from '@/lib/base/collections';
import type { SessionEvent, Sighting } from './event';

type Chain = SessionEvent[];

const opensRun = ({ meta }: SessionEvent): number => Number(meta.kind === 'init' || meta.kind === 'launch');

function byTime(a: SessionEvent, b: SessionEvent): number {
  return a.at - b.at || a.seenAt - b.seenAt || opensRun(b) - opensRun(a) || byText(a.key, b.key);
}

function chainsOf(events: SessionEvent[], keep: (sighting: Sighting) => boolean): Chain[] {
  const sighted = events.flatMap((event) => event.sightings.filter(keep).map((sighting) => ({ event, ...sighting })));
  return [...groupBy(sighted, ({ sourceId }) => sourceId)]
    .sort(([a], [b]) => byText(a, b))
    .map(([, own]) => own.sort((a, b) => a.position - b.position).map(({ event }) => event));
}

/**
 * Weaves chains that may share events into one that keeps the order of each. Where they contradict each other, the
 * first chain wins. With `unbroken`, a chain is followed for as long as it can be, whatever the times say.
 */
function weave(chains: Chain[], unbroken: boolean): Chain {
  if (chains.length === 1) return chains[0] ?? [];
  const blockers = new Map<SessionEvent, number>();
  for (const event of chains.flatMap((chain) => chain.slice(1))) blockers.set(event, (blockers.get(event) ?? 0) + 1);

  const woven = new Set<SessionEvent>();
  let cursors = chains.filter((chain) => chain.length > 0).map((chain) => ({ chain, at: 0, moved: false }));
  const headOf = ({ chain, at }: (typeof cursors)[number]): SessionEvent => chain[at] as SessionEvent;

  for (let first = cursors[0]; first; first = cursors[0]) {
    const free = cursors.filter((cursor) => !blockers.get(headOf(cursor)));
    const following = unbroken ? free.filter((cursor) => cursor.moved) : [];
    const next = (following.length > 0 ? following : free).map(headOf).sort(byTime)[0] ?? headOf(first);
    woven.add(next);
    for (const cursor of cursors) {
      cursor.moved = headOf(cursor) === next;
      while (woven.has(headOf(cursor))) {
        cursor.at++;
        blockers.set(headOf(cursor), (blockers.get(headOf(cursor)) ?? 1) - 1);
      }
    }
    cursors = cursors.filter(({ chain, at }) => at < chain.length);
  }
  return [...woven];
}

/** A session's events in order: by position within a source, and by time only where no source relates them. */
export function inOrder(events: SessionEvent[]): SessionEvent[] {
  const stream = weave(
    chainsOf(events, ({ via }) => via !== 'transcript'),
    true,
  );
  return weave([stream, ...chainsOf(events, ({ via }) => via === 'transcript')], false);
}
