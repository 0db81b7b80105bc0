import { capabilitiesOfEvent } from '@/lib/events/capabilities';
import { isKnownType } from '@/lib/stream/known';
import { answerIn, isLaunchReceipt, isWarmUp } from '@/lib/stream/subagent-text';
import type { RunSummary } from '@/lib/views/sessions/detail';
import type { TranscriptEvent } from '@/lib/views/sessions/events';
import { isAnswerType } from '@/lib/wire/waits';
import { keyOfBlock } from './drafts';

export interface CallResult {
  isError: boolean;
  text?: string;
  agentId?: string;
  event: TranscriptEvent;
}

export interface CallEntry {
  type: 'call';
  key: string;
  name: string;
  input?: unknown;
  event: TranscriptEvent;
  result?: CallResult;
  /** The turn or the run ended before the call had a result. */
  abandoned?: boolean;
  /** These are the entries of the subagent that the call started. */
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
  /** This is the event's text, unless the assistant's last message had the same text. */
  text?: string;
  /** If this is set, the marker shows the start of this run instead of the event. */
  run?: RunSummary;
}

/** A report is a subagent's answer, which is shown after its work. */
export interface ReportEntry {
  type: 'report';
  key: string;
  name: string;
  result: CallResult;
  event: TranscriptEvent;
}

export type Entry = CallEntry | TextEntry | MarkerEntry | ReportEntry;

export interface EntryTree {
  entries: Entry[];
  /** Counts the events of each type that Runvigil does not know. */
  unknown: Map<string, number>;
}

interface BuildState {
  blockKeys: Set<string>;
  lastAssistantText?: string;
}

function needsMarker({ meta }: TranscriptEvent): boolean {
  if (meta.kind === 'hook') return meta.outcome !== undefined;
  if (meta.kind === 'rate_limit') return meta.blocked;
  if (meta.kind === 'wait_end') return isAnswerType(meta.outcome);
  return ['result', 'exit', 'retry', 'compaction', 'denial', 'notice', 'gap', 'control'].includes(meta.kind);
}

function blockOf(event: TranscriptEvent, type: 'answer' | 'thinking', { blockKeys }: BuildState): TextEntry {
  const id = (event.meta.kind === 'assistant' && event.meta.messageId) || event.key;
  let ordinal = 0;
  while (blockKeys.has(keyOfBlock(id, type, ordinal))) ordinal++;
  const key = keyOfBlock(id, type, ordinal);
  blockKeys.add(key);
  return { type, key, text: type === 'answer' ? event.content?.text : event.content?.thinking, event };
}

function entriesOf(event: TranscriptEvent, state: BuildState): Entry[] {
  const { key, meta, content } = event;
  const text = (type: 'prompt' | 'note'): TextEntry => ({ type, key: `${key} ${type}`, text: content?.text, event });
  const marker: MarkerEntry = {
    type: 'marker',
    key,
    event,
    text: content?.text === state.lastAssistantText ? undefined : content?.text,
  };

  if (meta.kind === 'launch') return meta.hasPrompt ? [text('prompt')] : [];
  if (meta.kind === 'control' && meta.action === 'message' && meta.outcome === 'done' && !meta.isDeferred)
    return [text('prompt')];
  if (meta.kind === 'user') {
    if (meta.role === 'interruption') return [{ ...marker, text: undefined }];
    if (meta.role === 'prompt') return [text('prompt')];
    return content?.text ? [text('note')] : [];
  }
  if (meta.kind !== 'assistant') return needsMarker(event) ? [marker] : [];
  state.lastAssistantText = content?.text ?? state.lastAssistantText;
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
    ...(content?.thinking ? [blockOf(event, 'thinking', state)] : []),
    ...(hasAnswer ? [blockOf(event, 'answer', state)] : []),
    ...calls,
  ];
}

const isRepeatOf = (first: Entry | undefined, { text, event }: TextEntry): boolean =>
  first?.type === 'prompt' &&
  first.event.meta.kind !== 'user' &&
  event.meta.kind === 'user' &&
  (text === undefined || text === first.text);

/** The CLI reads the prompts that waited together as one, with a line break between them. This returns those prompts. */
function partsOf(siblings: Entry[], { text, event }: TextEntry): Entry[] {
  if (event.meta.kind !== 'user' || !text?.includes('\n')) return [];
  const parts: Entry[] = [];
  let rest = `\n${text}`;
  for (const one of siblings.toReversed()) {
    if (one.type !== 'prompt' || one.event.meta.kind !== 'control' || !rest.endsWith(`\n${one.text}`)) continue;
    parts.unshift(one);
    rest = rest.slice(0, -`\n${one.text}`.length);
  }
  return rest === '' && parts.length > 1 ? parts : [];
}

/**
 * Both the agent and the CLI can record the same prompt, and it is shown once. A prompt that was queued is moved to
 * where the CLI read it. Consecutive answer blocks whose text was withheld are shown as one.
 */
function addUnlessRepeated(siblings: Entry[], entry: Entry): void {
  const previous = siblings.findLast(({ type }) => type !== 'marker');
  if (entry.type === 'answer' && previous?.type === 'answer' && (entry.text ?? previous.text) === undefined) return;
  if (entry.type === 'prompt') {
    if (isRepeatOf(previous, entry)) return;
    const parts = partsOf(siblings, entry);
    for (const part of parts) siblings.push(...siblings.splice(siblings.indexOf(part), 1));
    if (parts.length > 0) return;
    const sent = siblings.findIndex((one) => isRepeatOf(one, entry) && one.event.meta.kind === 'control');
    if (sent !== -1 && entry.text !== undefined) siblings.splice(sent, 1);
  }
  siblings.push(entry);
}

function resultsIn(events: TranscriptEvent[]): Map<string, CallResult> {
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

/** Drops the events of warm-up subagents, and a transcript's retries if the stream reports them too. */
function withoutNoise(events: TranscriptEvent[]): TranscriptEvent[] {
  const isReported = (event: TranscriptEvent): boolean => capabilitiesOfEvent(event).reportsRetries;
  const hasReported = events.some((event) => event.meta.kind === 'retry' && isReported(event));
  const warmedUp = new Set(
    events.flatMap(({ subagent, content }) => (isWarmUp(content?.text) && subagent?.agentId) || []),
  );
  return events.filter(
    (event) =>
      (event.meta.kind !== 'retry' || isReported(event) === hasReported) &&
      !warmedUp.has(event.subagent?.agentId ?? ''),
  );
}

/** A transcript can date a run's prompt before the run's first event, so the marker goes in front of such a prompt. */
function markRun(entries: Entry[], marker: MarkerEntry): void {
  const last = entries.at(-1);
  entries.splice(
    entries.length - Number(last?.type === 'prompt' && !capabilitiesOfEvent(last.event).isAuthoritative),
    0,
    marker,
  );
}

/** Returns no report if the result says only that the subagent has started, or repeats its last answer. */
export function reportOf({ key, name, result, children }: Omit<CallEntry, 'type' | 'event'>): ReportEntry[] {
  if (!result || isLaunchReceipt(result.text)) return [];
  const last = children.at(-1);
  if (last?.type === 'answer' && result.text !== undefined && last.text?.trim() === answerIn(result.text).trim())
    return [];
  return [{ type: 'report', key: `${key} report`, name, result, event: result.event }];
}

/** Joins each tool call to its result, and puts a subagent's work under the call that started it. */
export function buildEntryTree(all: TranscriptEvent[], runs: RunSummary[]): EntryTree {
  const events = withoutNoise(all);
  const results = resultsIn(events);
  const callOfAgent = new Map([...results].map(([id, { agentId }]) => [agentId, id]));
  const runAt = new Map(runs.filter((run) => run.resumed || run.continuesSessionId).map((run) => [run.firstKey, run]));
  const parentIds = new Set(events.map(({ subagent }) => subagent?.callId));
  const calls = new Map<string, CallEntry>();
  const state: BuildState = { blockKeys: new Set() };
  const tree: EntryTree = { entries: [], unknown: new Map() };
  let open: CallEntry[] = [];

  for (const event of events) {
    const { key, meta, subagent } = event;
    if (meta.kind === 'unknown' && !isKnownType(meta.type))
      tree.unknown.set(meta.type, (tree.unknown.get(meta.type) ?? 0) + 1);
    if (meta.kind === 'launch' || meta.kind === 'exit' || meta.kind === 'result') {
      for (const call of open) call.abandoned = meta.kind !== 'result' || !call.event.subagent;
      open = open.filter((call) => !call.abandoned);
    }
    if (runAt.has(key)) markRun(tree.entries, { type: 'marker', key: `${key} run`, event, run: runAt.get(key) });
    const parentId = subagent?.callId ?? (subagent?.agentId && callOfAgent.get(subagent.agentId));
    const siblings = calls.get(parentId ?? '')?.children ?? tree.entries;

    // A long subagent's call can lie before the loaded events, and its answer must show all the same.
    for (const { id, agentId } of meta.kind === 'user' ? meta.results : [])
      if (!calls.has(id) && (agentId !== undefined || parentIds.has(id)))
        siblings.push(...reportOf({ key: id, name: 'Agent', result: results.get(id), children: siblings }));

    for (const entry of entriesOf(event, state)) {
      if (calls.has(entry.key)) continue;
      addUnlessRepeated(siblings, entry);
      if (entry.type !== 'call') continue;
      calls.set(entry.key, entry);
      entry.result = results.get(entry.key);
      if (!entry.result) open.push(entry);
    }
  }
  return tree;
}
