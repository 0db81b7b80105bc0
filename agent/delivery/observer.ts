// An observer is a source of at most two events: a wait and its end, or the end of a process.
import type { Translation } from '@/lib/stream/messages/translation';
import { protect } from '@/lib/stream/privacy';
import type { Part, SourceReport } from '@/lib/wire/batch';
import type { WireEvent } from '@/lib/wire/event';
import type { Agent } from '../agent';

export class Observer {
  constructor(
    private readonly agent: Pick<Agent, 'privacy' | 'tags'>,
    readonly id: string,
    private readonly sessionId: string,
    private readonly controlHash?: string,
  ) {}

  /** The first event's key is the observer's id, which is therefore also the id of its wait. */
  begin(translation: Translation, at: number, context?: WireEvent['context']): Part {
    return { source: this.source(false), events: [{ ...this.event(translation, this.id, 0, at), context }] };
  }

  heartbeat(): Part {
    return { source: this.source(false), events: [] };
  }

  end(translation: Translation, at: number): Part {
    return { source: this.source(true), events: [this.event(translation, `${this.id}-end`, 1, at)] };
  }

  private source(ended: boolean): SourceReport {
    const { id, controlHash } = this;
    return { ...this.agent.tags, id, kind: 'observer', history: false, controlHash, ended, skippedLines: 0 };
  }

  private event(translation: Translation, key: string, position: number, at: number): WireEvent {
    return {
      sessionId: this.sessionId,
      key,
      position,
      origin: 'observer',
      at,
      clock: 'read',
      readAt: at,
      ...protect(translation, 'observer', this.agent.privacy),
    };
  }
}
