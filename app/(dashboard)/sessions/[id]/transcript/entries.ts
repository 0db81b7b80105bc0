import { isWarmUp } from '@/lib/stream/subagent-text';
import type { RunSummary } from '@/lib/views/sessions/detail';
import type { TranscriptEvent } from '@/lib/views/sessions/events';
import { keyOfBlock } from './drafts';

export interface CallEntry {
  type: 'call';
  key: string;
  name: string;
  input?: unknown;
  event: TranscriptEvent;
  result?: { isError: boolean; text?: string; agentId?: string; event: TranscriptEvent };
  /** The turn ended, or the run did, with no result for it. */
  abandoned?: boolean;
  /** What the subagent that it started did. */
  children: Entry[];
}

export interface TextEntry {
  type: 'prompt' | 'answer' | 'thinking' | 'note';
  key: string;
  text?: string;
  event: TranscriptEvent;
}

export interface MarkerEntry {
  type: 'marker';
  key: string;
  event: TranscriptEvent;
  /** The event's text, unless the message before it has said the same. */
  text?: string;
  /** It marks the start of this run, and not the event itself. */
  run?: RunSummary;
}

export type Entry = CallEntry | TextEntry | MarkerEntry;

export interface Arranged {
  entries: Entry[];
  /** How often each type that Runvigil does not know came up. */
  unknown: Map<string, number>;
}

/** What the events so far have shown. */
interface Memory {
  blockKeys: Set<string>;
  lastSaid?: string;
}

function isMarked({ meta }: TranscriptEvent): boolean {
  if (meta.kind === 'hook') return meta.outcome !== undefined;
  if (meta.kind === 'rate_limit') return meta.blocked;
  return ['result', 'exit', 'retry', 'compaction', 'denial', 'notice', 'gap', 'control'].includes(meta.kind);
}

function blockOf(event: TranscriptEvent, type: 'answer' | 'thinking', { blockKeys }: Memory): TextEntry {
  const id = (event.meta.kind === 'assistant' && event.meta.messageId) || event.key;
  let ordinal = 0;
  while (blockKeys.has(keyOfBlock(id, type, ordinal))) ordinal++;
  const key = keyOfBlock(id, type, ordinal);
  blockKeys.add(key);
  return { type, key, text: type === 'answer' ? event.content?.text : event.content?.thinking, event };
}

function entriesOf(event: TranscriptEvent, memory: Memory): Entry[] {
  const { key, meta, content } = event;
  const text = (type: 'prompt' | 'note'): TextEntry => ({ type, key: `${key} ${type}`, text: content?.text, event });
  const marker: MarkerEntry = {
    type: 'marker',
    key,
    event,
    text: content?.text === memory.lastSaid ? undefined : content?.text,
  };

  if (meta.kind === 'launch') return meta.hasPrompt ? [text('prompt')] : [];
  if (meta.kind === 'control' && meta.action === 'message' && meta.outcome === 'done') return [text('prompt')];
  if (meta.kind === 'user') {
    if (meta.role === 'interruption') return [{ ...marker, text: undefined }];
    if (meta.role === 'prompt') return [text('prompt')];
    return content?.text ? [text('note')] : [];
  }
  if (meta.kind !== 'assistant') return isMarked(event) ? [marker] : [];
  memory.lastSaid = content?.text ?? memory.lastSaid;
  if (meta.error) return [marker];
  if (meta.synthetic) return content?.text ? [text('note')] : [];
  const calls = meta.calls.map(
    ({ id, name }): CallEntry => ({
      type: 'call',
      key: id,
      name,
      input: content?.inputs?.find((one) => one.id === id)?.input,
      event,
      children: [],
    }),
  );
  const hasAnswer = content?.text || (event.withheld && calls.length === 0);
  return [
    ...(content?.thinking ? [blockOf(event, 'thinking', memory)] : []),
    ...(hasAnswer ? [blockOf(event, 'answer', memory)] : []),
    ...calls,
  ];
}

const isEchoOf = (first: Entry | undefined, { text, event }: TextEntry): boolean =>
  first?.type === 'prompt' &&
  first.event.meta.kind !== 'user' &&
  event.meta.kind === 'user' &&
  (text === undefined || text === first.text);

/**
 * The agent and the CLI can each record one prompt. One that had to wait is shown where the CLI took it up, and so
 * leaves its earlier place. Blocks of an answer whose text was withheld are shown as one.
 */
function addUnlessRepeated(siblings: Entry[], entry: Entry): void {
  const previous = siblings.findLast(({ type }) => type !== 'marker');
  if (entry.type === 'answer' && previous?.type === 'answer' && (entry.text ?? previous.text) === undefined) return;
  if (entry.type === 'prompt') {
    if (isEchoOf(previous, entry)) return;
    const sent = siblings.findIndex((one) => isEchoOf(one, entry) && one.event.meta.kind === 'control');
    if (sent !== -1 && entry.text !== undefined) siblings.splice(sent, 1);
  }
  siblings.push(entry);
}

function resultsIn(events: TranscriptEvent[]): Map<string, NonNullable<CallEntry['result']>> {
  const entries = events.flatMap((event) =>
    (event.meta.kind === 'user' ? event.meta.results : []).map(
      ({ id, isError, agentId }) =>
        [
          id,
          { isError, agentId, event, text: event.content?.outputs?.find((output) => output.id === id)?.text },
        ] as const,
    ),
  );
  return new Map(entries);
}

function worthReading(events: TranscriptEvent[]): TranscriptEvent[] {
  const retriesFrom = events.some(({ meta, origin }) => meta.kind === 'retry' && origin === 'stream')
    ? 'stream'
    : 'transcript';
  const warmedUp = new Set(
    events.flatMap(({ subagent, content }) => (isWarmUp(content?.text) && subagent?.agentId) || []),
  );
  return events.filter(
    ({ meta, origin, subagent }) =>
      (meta.kind !== 'retry' || origin === retriesFrom) && !warmedUp.has(subagent?.agentId ?? ''),
  );
}

/** A transcript's copy of the run's prompt can be older than the run's first event. */
function markRun(entries: Entry[], marker: MarkerEntry): void {
  const last = entries.at(-1);
  entries.splice(entries.length - Number(last?.type === 'prompt' && last.event.origin === 'transcript'), 0, marker);
}

/** Joins each tool call to its result, and puts a subagent's work under the call that started it. */
export function arrange(all: TranscriptEvent[], runs: RunSummary[]): Arranged {
  const events = worthReading(all);
  const results = resultsIn(events);
  const callOfAgent = new Map([...results].map(([id, { agentId }]) => [agentId, id]));
  const runAt = new Map(runs.filter((run) => run.resumed || run.continuesSessionId).map((run) => [run.firstKey, run]));
  const calls = new Map<string, CallEntry>();
  const memory: Memory = { blockKeys: new Set() };
  const arranged: Arranged = { entries: [], unknown: new Map() };
  let open: CallEntry[] = [];

  for (const event of events) {
    const { key, meta, subagent } = event;
    if (meta.kind === 'unknown') arranged.unknown.set(meta.type, (arranged.unknown.get(meta.type) ?? 0) + 1);
    if (meta.kind === 'launch' || meta.kind === 'exit' || meta.kind === 'result') {
      for (const call of open) call.abandoned = meta.kind !== 'result' || !call.event.subagent;
      open = open.filter((call) => !call.abandoned);
    }
    if (runAt.has(key)) markRun(arranged.entries, { type: 'marker', key: `${key} run`, event, run: runAt.get(key) });
    const parentId = subagent?.callId ?? (subagent?.agentId && callOfAgent.get(subagent.agentId));
    const siblings = calls.get(parentId ?? '')?.children ?? arranged.entries;

    for (const entry of entriesOf(event, memory)) {
      if (calls.has(entry.key)) continue;
      addUnlessRepeated(siblings, entry);
      if (entry.type !== 'call') continue;
      calls.set(entry.key, entry);
      entry.result = results.get(entry.key);
      if (!entry.result) open.push(entry);
    }
  }
  return arranged;
}
