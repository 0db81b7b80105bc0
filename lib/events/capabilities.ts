// What each kind of source can tell us. Code asks this table, and never tests which kind of source it has.
import type { SourceReport } from '@/lib/wire/batch';
import type { WireEvent } from '@/lib/wire/event';

/**
 * `process` is a child's output or a pipe, `file` is a stream-json log, and `transcript` is the CLI's own record. An
 * `observer` is a hook, or a watcher of the CLI's session files.
 */
export type SourceKind = 'process' | 'file' | 'transcript' | 'observer';

export interface Capabilities {
  /** It has an `init` and a `result` for each turn. Without them, turns are inferred from the conversation. */
  hasResults: boolean;
  /** It ends when the CLI's process does, so its end or its agent's silence means that the run is over. */
  endsWithProcess: boolean;
  /** It can be rotated, so what looks like a new process may be the same one in a new file. */
  mayRotate: boolean;
  /** It reports each API retry as it happens. Other sources repeat those retries under keys of their own. */
  reportsRetries: boolean;
  /** A person may be at the keyboard. Sessions from other sources are always unattended. */
  mayBeAttended: boolean;
  /** Its order is the order in which things happened, so it wins where two sources disagree. */
  isAuthoritative: boolean;
  /** It holds the conversation. Other sources only report on it from outside, and their events are ordered by time. */
  hasConversation: boolean;
}

export const CAPABILITIES: Record<SourceKind, Capabilities> = {
  process: {
    hasResults: true,
    endsWithProcess: true,
    mayRotate: false,
    reportsRetries: true,
    mayBeAttended: false,
    isAuthoritative: true,
    hasConversation: true,
  },
  file: {
    hasResults: true,
    endsWithProcess: false,
    mayRotate: true,
    reportsRetries: true,
    mayBeAttended: false,
    isAuthoritative: true,
    hasConversation: true,
  },
  transcript: {
    hasResults: false,
    endsWithProcess: false,
    mayRotate: false,
    reportsRetries: false,
    mayBeAttended: true,
    isAuthoritative: false,
    hasConversation: true,
  },
  observer: {
    hasResults: false,
    endsWithProcess: false,
    mayRotate: false,
    reportsRetries: false,
    mayBeAttended: true,
    isAuthoritative: false,
    hasConversation: false,
  },
};

/** The agent reports how it reads a source, and each event says which format it was in. */
export function sourceKindOf(reader: SourceReport['kind'], format: WireEvent['origin']): SourceKind {
  if (format !== 'stream') return format;
  return reader === 'child' || reader === 'pipe' ? 'process' : 'file';
}

/** An event can come from several sources, so only the capabilities that its format decides are known for it. */
type FormatCapabilities = Omit<Capabilities, 'endsWithProcess' | 'mayRotate'>;

const BY_FORMAT: Record<WireEvent['origin'], FormatCapabilities> = {
  stream: CAPABILITIES.file,
  transcript: CAPABILITIES.transcript,
  observer: CAPABILITIES.observer,
};

export const capabilitiesOfEvent = ({ origin }: Pick<WireEvent, 'origin'>): FormatCapabilities => BY_FORMAT[origin];

export const capabilitiesAt = ({ via }: { via: SourceKind }): Capabilities => CAPABILITIES[via];

/** For a row of the `sources` table, which does not record the format. */
export const endsWithProcess = ({ kind }: Pick<SourceReport, 'kind'>): boolean =>
  CAPABILITIES[sourceKindOf(kind, 'stream')].endsWithProcess;

/** The agent starts a child itself, so all of its sessions belong to one command. A pipe or a file may mix several. */
export const isOneCommand = ({ kind }: Pick<SourceReport, 'kind'>): boolean => kind === 'child';

/** An observer lasts for one wait, and its session has a source of its own. */
export const isObserver = ({ kind }: Pick<SourceReport, 'kind'>): boolean => kind === 'observer';

/** The formats that have a capability, for use in SQL. */
export const formatsWith = (capability: keyof FormatCapabilities): string[] =>
  Object.entries(BY_FORMAT).flatMap(([format, capabilities]) => (capabilities[capability] ? format : []));
