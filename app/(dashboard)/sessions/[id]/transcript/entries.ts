import type { TranscriptEvent } from '@/lib/sessions/read/events';

export interface CallEntry {
  type: 'call';
  key: string;
  name: string;
  input?: unknown;
  event: TranscriptEvent;
  result?: { isError: boolean; text?: string; event: TranscriptEvent };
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
}

export type Entry = CallEntry | TextEntry | MarkerEntry;

export interface Arranged {
  entries: Entry[];
  /** How often each type that Runvigil does not know came up. */
  unknown: Map<string, number>;
}

function isMarked({ meta }: TranscriptEvent): boolean {
  if (meta.kind === 'hook') return meta.outcome !== undefined;
  if (meta.kind === 'rate_limit') return meta.blocked;
  return ['result', 'exit', 'retry', 'compaction', 'denial', 'notice', 'gap'].includes(meta.kind);
}

function entriesOf(event: TranscriptEvent): Entry[] {
  const { key, meta, content } = event;
  const text = (type: TextEntry['type'], value = content?.text): TextEntry => ({
    type,
    key: `${key} ${type}`,
    text: value,
    event,
  });
  const marker: MarkerEntry = { type: 'marker', key, event };

  if (meta.kind === 'launch') return meta.hasPrompt ? [text('prompt')] : [];
  if (meta.kind === 'user') {
    if (meta.role === 'interruption') return [marker];
    if (meta.role === 'prompt') return [text('prompt')];
    return content?.text ? [text('note')] : [];
  }
  if (meta.kind !== 'assistant') return isMarked(event) ? [marker] : [];
  if (meta.error) return [marker];
  if (meta.synthetic) return content?.text ? [text('note')] : [];
  const calls = meta.calls.map(({ id, name }): CallEntry => {
    return {
      type: 'call',
      key: id,
      name,
      input: content?.inputs?.find((one) => one.id === id)?.input,
      event,
      children: [],
    };
  });
  const hasAnswer = content?.text || (event.withheld && calls.length === 0);
  return [
    ...(content?.thinking ? [text('thinking', content.thinking)] : []),
    ...(hasAnswer ? [text('answer')] : []),
    ...calls,
  ];
}

/** The command line, the stream and the transcript can each record the same prompt or retry under a key of their own. */
function repeats(previous: Entry | undefined, entry: Entry): boolean {
  if (previous?.type === 'prompt' && entry.type === 'prompt') {
    return previous.event.meta.kind === 'launch' && (entry.text === undefined || entry.text === previous.text);
  }
  if (previous?.type === 'answer' && entry.type === 'answer')
    return previous.text === undefined && entry.text === undefined;
  return false;
}

/** Joins each tool call to its result, and puts a subagent's work under the call that started it. */
export function arrange(all: TranscriptEvent[]): Arranged {
  const retriesFrom = all.some(({ meta, origin }) => meta.kind === 'retry' && origin === 'stream')
    ? 'stream'
    : 'transcript';
  const events = all.filter(({ meta, origin }) => meta.kind !== 'retry' || origin === retriesFrom);
  const results = events.flatMap((event) =>
    event.meta.kind === 'user' ? event.meta.results.map((result) => ({ ...result, event })) : [],
  );
  const resultOf = new Map(results.map((result) => [result.id, result]));
  const callOfAgent = new Map(results.map(({ agentId, id }) => [agentId ?? '', id]));
  const calls = new Map<string, CallEntry>();
  const arranged: Arranged = { entries: [], unknown: new Map() };

  for (const event of events) {
    const { meta, subagent } = event;
    if (meta.kind === 'unknown') arranged.unknown.set(meta.type, (arranged.unknown.get(meta.type) ?? 0) + 1);
    if (meta.kind === 'launch' || meta.kind === 'exit' || meta.kind === 'result') {
      for (const call of calls.values())
        call.abandoned ||= !call.result && (meta.kind !== 'result' || !call.event.subagent);
    }
    const parentId = subagent?.callId ?? (subagent?.agentId && callOfAgent.get(subagent.agentId));
    const siblings = calls.get(parentId ?? '')?.children ?? arranged.entries;

    for (const entry of entriesOf(event)) {
      if (
        repeats(
          siblings.findLast(({ type }) => type !== 'marker'),
          entry,
        ) ||
        calls.has(entry.key)
      )
        continue;
      siblings.push(entry);
      if (entry.type !== 'call') continue;
      calls.set(entry.key, entry);
      const result = resultOf.get(entry.key);
      const text = result?.event.content?.outputs?.find(({ id }) => id === entry.key)?.text;
      entry.result = result && { isError: result.isError, event: result.event, text };
    }
  }
  return arranged;
}
