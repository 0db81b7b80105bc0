// Tracks when a session waits for a person. A stream, a hook and the CLI's session file may each report the same wait,
// and the session waits for as long as any report is open.
import { capabilitiesOfEvent } from '@/lib/events/capabilities';
import type { SessionEvent } from '@/lib/events/event';
import { waitKindOf } from '@/lib/stream/requests';
import type { MetaOf } from '@/lib/wire/meta';
import type { WaitKind } from '@/lib/wire/waits';
import type { OpenCall, Work } from './work';

export interface WaitReport extends Omit<MetaOf<'wait'>, 'kind'> {
  key: string;
  at: number;
  /** This is `at` on the server's clock. */
  since: number;
  /** The observer that made the report. It is unset for a report from the stream. */
  observerId?: string;
}

/** One uninterrupted wait for one request. */
export interface Wait {
  key: string;
  kind: WaitKind;
  tool?: string;
  inputHash?: string;
  startedAt: number;
}

export type FinishedWait = Wait & { endedAt: number };

export interface Waits {
  reports: WaitReport[];
  current?: Wait;
  /** When the last wait ended, on the server's clock. Deadlines count from then. */
  resumedAt?: number;
}

const MAX_REPORTS = 50;

/** Returns the report that says most: the oldest that can be answered, else the oldest request, else the oldest. */
export const mainReport = (reports: WaitReport[]): WaitReport | undefined =>
  reports.find(({ isAnswerable }) => isAnswerable) ?? reports.find(({ tool }) => tool) ?? reports[0];

/** A hook is not told the id of its call, so it is matched by its input. */
const isAbout = (report: WaitReport, call: OpenCall): boolean =>
  report.callId ? report.callId === call.id : report.tool === call.name && report.inputHash === call.inputHash;

/** Says what a report is about. If it names no tool, that is the oldest open call that fits, since calls ask in order. */
export function subjectOf(report: WaitReport, calls: OpenCall[]): { kind: WaitKind; tool?: string; call?: OpenCall } {
  if (report.tool)
    return { kind: report.waitsFor, tool: report.tool, call: calls.find((call) => isAbout(report, call)) };
  const fitting = calls.filter((call) => report.waitsFor !== 'question' || waitKindOf(call.name) === 'question');
  const call = fitting.find(({ delegates }) => !delegates) ?? fitting[0];
  return { kind: call ? waitKindOf(call.name) : report.waitsFor, tool: call?.name, call };
}

function afterEnd(reports: WaitReport[], { id, callId, outcome }: MetaOf<'wait_end'>, at: number): WaitReport[] {
  if (id === undefined)
    return reports.filter((report) => report.observerId || (callId !== undefined && report.callId !== callId));
  const ended = reports.find((report) => report.id === id);
  const others = reports.filter((report) => report !== ended);
  if (!ended || outcome === 'withdrawn') return others;
  // The session file says that nothing is waiting, which a stream may not show until the tool has finished.
  if (!ended.tool) return others.filter((report) => report.observerId || report.at >= at);
  const rest = others.filter(({ tool, inputHash }) => tool !== ended.tool || inputHash !== ended.inputHash);
  return rest.some(({ tool }) => tool) ? rest : rest.filter((report) => report.at >= at);
}

/** Returns a test for the reports that the CLI's own output shows to be over. */
function isEndedBy({ meta, subagent }: SessionEvent, before: Work, after: Work): (report: WaitReport) => boolean {
  switch (meta.kind) {
    case 'launch':
    case 'exit':
    case 'process_end':
      return () => true;
    // A task in the background can go on asking between turns.
    case 'init':
    case 'result':
      return () => after.tasks.length === 0;
    case 'task':
      return (report) =>
        meta.change === 'started' && before.calls.some((call) => call.id === meta.callId && isAbout(report, call));
    case 'user': {
      if (meta.role !== 'results') return () => meta.role !== 'note' && !subagent && after.tasks.length === 0;
      const finished = before.calls.filter((call) => !after.calls.some(({ id }) => id === call.id));
      return (report) => (report.tool ? finished.some((call) => isAbout(report, call)) : after.calls.length === 0);
    }
    default:
      return () => false;
  }
}

function foldReports(reports: WaitReport[], event: SessionEvent, before: Work, after: Work): WaitReport[] {
  const { meta, key, at, seenAt, positions } = event;
  if (meta.kind === 'wait') {
    const { kind: _kind, ...facts } = meta;
    const observerId = capabilitiesOfEvent(event).hasConversation ? undefined : positions[0]?.sourceId;
    return [...reports, { ...facts, key, at, since: seenAt, observerId }].slice(-MAX_REPORTS);
  }
  if (meta.kind === 'wait_end') return afterEnd(reports, meta, at);
  const isEnded = isEndedBy(event, before, after);
  // An observer's report can arrive ahead of output that was written before it.
  return reports.filter((report) => !isEnded(report) || (report.observerId && report.at >= at));
}

/** `before` and `after` are the session's work on either side of the event. */
export function foldWaits(
  waits: Waits | undefined,
  event: SessionEvent,
  before: Work,
  after: Work,
): [Waits | undefined, FinishedWait?] {
  if (event.meta.kind !== 'wait' && !waits?.current) return [waits];
  const reports = foldReports(waits?.reports ?? [], event, before, after);
  const { current, resumedAt } = waits ?? {};
  const finished = current && { ...current, endedAt: Math.max(current.startedAt, event.at) };
  const main = mainReport(reports);
  if (!main) return [{ reports, resumedAt: event.seenAt }, finished];

  const { kind, tool } = subjectOf(main, after.calls);
  const { inputHash } = main;
  const isAnotherRequest = inputHash && current?.inputHash && inputHash !== current.inputHash;
  if (!current || isAnotherRequest)
    return [{ reports, resumedAt, current: { key: event.key, kind, tool, inputHash, startedAt: event.at } }, finished];
  const saysMore = inputHash || (tool && !current.inputHash);
  return [{ reports, resumedAt, current: saysMore ? { ...current, kind, tool, inputHash } : current }];
}
