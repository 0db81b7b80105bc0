import type { AllKeys } from '@/lib/base/all-keys';
import { type Conversation, NEW_CONVERSATION } from '@/lib/costs/ledger/context';
import { type Meter, NEW_METER } from '@/lib/costs/ledger/meter';
import { EMPTY_TIMELINE, type TimelineEnd } from '@/lib/events/timeline-end';
import { NO_HEALTH, type SessionHealth } from '@/lib/health/fold';
import type { Facts } from './facts';
import { type MessageIds, NO_MESSAGE_IDS } from './message-ids';
import type { Run } from './run';
import type { Signs } from './signs';
import { NO_SYMPTOMS, type Symptoms } from './symptoms';
import type { Unknown } from './unknowns';
import type { Waits } from './waits';
import { NO_WORK, type Work } from './work';

/**
 * Raise this when the fold gives other results, or the shape below changes. The server then folds every older session
 * again. Until it has, a status is still derived from the old state, so a new field that the status needs must be optional.
 */
export const STATE_VERSION = 2;

export interface SessionState {
  version: number;
  timelineEnd: TimelineEnd;
  facts?: Facts;
  /** The time of the last progress in any source, on the server's clock. */
  progressAt: number;
  /** The latest run and its work. Without a stream there is no run, and the transcript's work counts. */
  run?: Run;
  work: Work;
  transcript: { work: Work; sourceId?: string; hasSavedTotal?: boolean };
  /** A person resumed the session after its latest run, which only the transcript shows. */
  isTakenOver: boolean;
  messageIds: MessageIds;
  meter: Meter;
  conversation: Conversation;
  health: SessionHealth;
  symptoms: Symptoms;
  unknowns: Unknown[];
  waits?: Waits;
  signs?: Signs;
}

export const NEW_STATE: AllKeys<SessionState> = {
  facts: undefined,
  run: undefined,
  waits: undefined,
  signs: undefined,
  version: STATE_VERSION,
  timelineEnd: EMPTY_TIMELINE,
  progressAt: 0,
  work: NO_WORK,
  transcript: { work: NO_WORK },
  isTakenOver: false,
  messageIds: NO_MESSAGE_IDS,
  meter: NEW_METER,
  conversation: NEW_CONVERSATION,
  health: NO_HEALTH,
  symptoms: NO_SYMPTOMS,
  unknowns: [],
};

export const currentRun = ({ run, isTakenOver }: SessionState): Run | undefined => (isTakenOver ? undefined : run);

export const currentWork = (state: SessionState): Work => (currentRun(state) ? state.work : state.transcript.work);

export const currentSourceId = (state: SessionState): string | undefined =>
  currentRun(state)?.source.sourceId ?? state.transcript.sourceId;

/** Runs count from 1. Work that only a transcript shows has the number 0. */
export const numberOf = (run: Run | undefined): number => run?.number ?? 0;
