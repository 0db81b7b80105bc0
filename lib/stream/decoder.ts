import type { AllKeys } from '@/lib/base/all-keys';
import type { Context, WireEvent } from '@/lib/wire/event';
import type { Meta } from '@/lib/wire/meta';
import { derivedKey, isChained } from './derived-key';
import { type Envelope, envelopeOf } from './messages/envelope';
import { type OpenResponse, responseOpenedBy } from './messages/partial';
import { translate } from './messages/translate';
import type { Translation } from './messages/translation';
import { runningCallIn } from './messages/waits';
import { NO_OUTPUT_STATE, type OutputState, readOutput } from './output/read-output';
import { type Privacy, protect, protectContext } from './privacy';
import type { Message } from './raw';

export interface DecoderOptions {
  privacy: Privacy;
  /** Names the project of a working directory, or of the source when the message has none. */
  locate(cwd: string | undefined): Context;
}

type Unplaced = Omit<WireEvent, 'sessionId'> & { sessionId?: string };

/**
 * This is saved with a file's offset. Its fields are replaced and never changed in place, so a shallow copy is a
 * snapshot.
 */
export interface DecoderState {
  position: number;
  /** Events that are held back until a later one names their session. */
  held: Unplaced[];
  sessionId?: string;
  origin?: WireEvent['origin'];
  /** The last session whose working directory is known, and the last that had an `init`. */
  locatedSessionId?: string;
  initSessionId?: string;
  /** The CLI version and mode of a transcript's last row. They change when another process resumes the session. */
  writer?: string;
  previousKey?: string;
  progressAt?: number;
  response?: OpenResponse;
  isWaiting?: boolean;
  /** The calls that have asked for permission and have not been seen running. */
  askingCallIds?: string[];
  output?: OutputState;
}

const INITIAL_STATE: AllKeys<DecoderState> = {
  position: 0,
  held: [],
  sessionId: undefined,
  origin: undefined,
  locatedSessionId: undefined,
  initSessionId: undefined,
  writer: undefined,
  previousKey: undefined,
  progressAt: undefined,
  response: undefined,
  isWaiting: undefined,
  askingCallIds: undefined,
  output: undefined,
};

/** Raise this when a file would give more or fewer events than before, because that moves their positions. */
export const DECODER_REVISION = 4;

const MAX_HELD = 100;
const MAX_ASKING_CALLS = 50;
const PROGRESS_INTERVAL_MS = 15_000;

/** Gives each message its key, position and session. */
export class Decoder {
  readonly state: DecoderState;

  constructor(
    private readonly options: DecoderOptions,
    from?: DecoderState,
  ) {
    this.state = { ...INITIAL_STATE, ...from };
  }

  decode(message: Message, readAt: number): WireEvent[] {
    const response = responseOpenedBy(message);
    if (response) this.update({ response });
    const translation = translate(message, this.state.response);
    if (!translation) return this.endWaitOfRunningCall(message, readAt);
    this.trackAskingCalls(translation.meta);
    if (this.endsNoWait(translation.meta) || this.repeatsProgress(translation.meta, readAt)) return [];
    return this.emit(this.withOutput(translation, message), envelopeOf(message), readAt);
  }

  /** Adds an event of the agent's own, such as the command's exit. */
  insert(translation: Translation, key: string | undefined, readAt: number): WireEvent[] {
    return this.emit(translation, { origin: this.state.origin ?? 'stream', uuid: key }, readAt);
  }

  /** Returns the events that are still held. If nothing names their session, they get `fallbackId` or are dropped. */
  end(fallbackId?: string): WireEvent[] {
    const sessionId = this.state.held.find((event) => event.sessionId)?.sessionId ?? this.state.sessionId ?? fallbackId;
    return sessionId ? this.release(sessionId) : [];
  }

  private withOutput(translation: Translation, message: Message): Translation {
    const [output, read] = readOutput(this.state.output ?? NO_OUTPUT_STATE, translation, message, this.options.privacy);
    this.update({ output });
    return read;
  }

  private trackAskingCalls(meta: Meta): void {
    if (meta.kind === 'wait' && meta.callId)
      this.update({ askingCallIds: [...(this.state.askingCallIds ?? []), meta.callId].slice(-MAX_ASKING_CALLS) });
    if (meta.kind === 'wait_end' && meta.id === undefined) this.update({ askingCallIds: undefined });
  }

  /** A stream with no state events does not show an answer, but a call that is running has had one. */
  private endWaitOfRunningCall(message: Message, readAt: number): WireEvent[] {
    const [callId, { askingCallIds }] = [runningCallIn(message), this.state];
    if (!callId || !askingCallIds?.includes(callId)) return [];
    this.update({ askingCallIds: askingCallIds.filter((id) => id !== callId) });
    const envelope = { ...envelopeOf(message), subagent: undefined };
    return this.emit({ meta: { kind: 'wait_end', callId, outcome: 'elsewhere' } }, envelope, readAt);
  }

  /** The CLI reports its state twice in every turn, which matters only after a wait. */
  private endsNoWait(meta: Meta): boolean {
    if (meta.kind === 'wait') this.update({ isWaiting: true });
    if (meta.kind !== 'wait_end' || meta.id !== undefined) return false;
    const { isWaiting } = this.state;
    this.update({ isWaiting: undefined });
    return !isWaiting;
  }

  /** A response sends many deltas a second, and an occasional one is enough to show progress. */
  private repeatsProgress(meta: Meta, readAt: number): boolean {
    const { progressAt } = this.state;
    const isProgress = meta.kind === 'progress';
    if (isProgress && progressAt !== undefined && readAt - progressAt < PROGRESS_INTERVAL_MS) return true;
    this.update({ progressAt: isProgress ? readAt : undefined });
    return false;
  }

  private emit(translation: Translation, envelope: Envelope, readAt: number): WireEvent[] {
    const event: Unplaced = {
      sessionId: envelope.sessionId,
      key: envelope.uuid ?? derivedKey(translation, this.state.previousKey),
      position: this.state.position,
      origin: envelope.origin,
      at: envelope.stamp ?? readAt,
      clock: envelope.stamp === undefined ? 'read' : 'cli',
      readAt,
      subagent: envelope.subagent,
      context: this.contextFor(envelope),
      ...protect(this.linked(translation, envelope), envelope.origin, this.options.privacy),
    };
    this.update({ position: event.position + 1 });
    if (isChained(translation.meta)) this.update({ previousKey: event.key });

    const sessionId = envelope.sessionId ?? this.state.sessionId;
    if (sessionId === undefined || this.precedesItsSession(event)) {
      this.update({ held: [...this.state.held, event].slice(-MAX_HELD) });
      return [];
    }
    const released = this.release(sessionId);
    this.update({ sessionId, origin: envelope.origin });
    return [...released, { ...event, sessionId }];
  }

  /** Start-up hooks and a subagent file's first row can carry the id that a resumed process then throws away. */
  private precedesItsSession({ meta, sessionId, subagent, position }: Unplaced): boolean {
    if (sessionId === undefined || sessionId === this.state.sessionId) return false;
    if (meta.kind === 'hook') return this.state.sessionId === undefined || meta.name.startsWith('SessionStart');
    if (meta.kind === 'user') return position === 0 && subagent !== undefined && subagent.callId === undefined;
    return meta.kind === 'unknown' && this.state.held.length > 0;
  }

  private release(sessionId: string): WireEvent[] {
    const { held } = this.state;
    if (held.length > 0) this.update({ held: [] });
    return held.map((event) => ({ ...event, sessionId }));
  }

  private linked(translation: Translation, { sessionId }: Envelope): Translation {
    if (translation.meta.kind !== 'init') return translation;
    const previousSessionId = this.state.initSessionId;
    this.update({ initSessionId: sessionId });
    return previousSessionId === sessionId
      ? translation
      : { ...translation, meta: { ...translation.meta, previousSessionId } };
  }

  private contextFor({ sessionId, cwd, branch, version, unattended }: Envelope): Context | undefined {
    const isFirst = this.state.position === 0 || (sessionId !== undefined && sessionId !== this.state.sessionId);
    const isNewlyLocated = cwd !== undefined && sessionId !== this.state.locatedSessionId;
    const writer = version === undefined && unattended === undefined ? this.state.writer : `${version} ${unattended}`;
    if (!isFirst && !isNewlyLocated && writer === this.state.writer) return undefined;
    this.update({ writer });
    if (cwd !== undefined) this.update({ locatedSessionId: sessionId });
    const place = this.options.locate(cwd);
    const context = { ...place, branch: branch ?? place.branch, version, unattended, reportsOutput: true };
    return protectContext(context, this.options.privacy);
  }

  private update(change: Partial<DecoderState>): void {
    Object.assign(this.state, change);
  }
}
