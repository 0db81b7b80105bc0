import type { Meta } from '@/lib/wire/meta';
import type { PlacedEvent } from '../event';

export interface StoredEvent {
  event: PlacedEvent;
  /** `findErrors` returns the events that are marked with this. */
  isError: boolean;
}

/** The little that is needed of an event to survey a whole session. */
export interface OutlineEntry {
  key: string;
  seq: number;
  kind: Meta['kind'];
  at: number;
  isError?: boolean;
  /** The event begins or ends a wait, which the timeline draws. */
  pauses?: boolean;
  delayMs?: number | null;
}

export function pauses({ meta, subagent }: PlacedEvent): boolean {
  if (meta.kind === 'user') return meta.role === 'prompt' && !subagent;
  if (meta.kind === 'rate_limit') return meta.blocked;
  return meta.kind === 'launch' || meta.kind === 'init' || meta.kind === 'retry';
}
