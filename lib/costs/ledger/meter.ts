// Keeps what `read-result.ts` needs to work out how much each result added to the CLI's running total.
import type { AllKeys } from '@/lib/base/all-keys';
import { canonicalModel } from '@/lib/pricing/models';
import type { Meta, MetaOf } from '@/lib/wire/meta';
import { NO_TOKENS, plus, type Tokens } from '@/lib/wire/tokens';
import { isRegionalId } from '../providers';
import type { Share } from './shares';

/** What the stream has shown since the last result. */
export interface Seen {
  main: Tokens;
  subagents: Tokens;
  /**
   * The messages already counted. A message repeats its usage with each block, and parallel subagents interleave
   * theirs.
   */
  recentIds: string[];
  mainModel?: string;
  subagentModels: string[];
  hadSubagent: boolean;
  compacted: boolean;
  /** The WebSearch tool makes a request of its own, which the stream does not show. */
  searched: boolean;
}

export interface Meter {
  /** A segment is the part of a stream between two results. A result settles the messages of its segment. */
  segment: number;
  initModel?: string;
  version?: string;
  isRegional?: boolean;
  seen: Seen;
  last?: {
    totals: Share[];
    costNanos: number;
    /** A later total that holds less than this must come from a counter that restarted. */
    floor: Tokens;
  };
  /** The running total includes spend that no result has broken down by model. */
  carriesUnknown: boolean;
  /** Since the last total, a run ended with messages that no result followed. */
  hasUnsettled: boolean;
}

const RECENT_MESSAGES = 64;

const NOTHING_SEEN: AllKeys<Seen> = {
  mainModel: undefined,
  main: NO_TOKENS,
  subagents: NO_TOKENS,
  recentIds: [],
  subagentModels: [],
  hadSubagent: false,
  compacted: false,
  searched: false,
};

export const NEW_METER: AllKeys<Meter> = {
  initModel: undefined,
  version: undefined,
  isRegional: undefined,
  last: undefined,
  segment: 0,
  seen: NOTHING_SEEN,
  carriesUnknown: false,
  hasUnsettled: false,
};

export const nextSegment = (meter: Meter): Meter => ({ ...meter, segment: meter.segment + 1, seen: NOTHING_SEEN });

export function startRun(meter: Meter): Meter {
  return { ...nextSegment(meter), hasUnsettled: meter.hasUnsettled || meter.seen.recentIds.length > 0 };
}

function withMessage(
  seen: Seen,
  { messageId, model, usage }: MetaOf<'assistant' | 'usage'>,
  isSubagent: boolean,
): Seen {
  if (!messageId || !model || !usage || seen.recentIds.includes(messageId)) return seen;
  const recentIds = [...seen.recentIds, messageId].slice(-RECENT_MESSAGES);
  if (!isSubagent) return { ...seen, recentIds, main: plus(seen.main, usage.tokens), mainModel: canonicalModel(model) };
  return {
    ...seen,
    recentIds,
    subagents: plus(seen.subagents, usage.tokens),
    subagentModels: [...new Set([...seen.subagentModels, canonicalModel(model)])],
    hadSubagent: true,
  };
}

/** Updates the meter with any stream event other than a result. */
export function observe(meter: Meter, meta: Meta, isSubagent: boolean): Meter {
  switch (meta.kind) {
    case 'init':
      return {
        ...meter,
        initModel: meta.model && canonicalModel(meta.model),
        version: meta.version,
        isRegional: isRegionalId(meta.model),
      };
    case 'assistant': {
      const searched = meter.seen.searched || meta.calls.some(({ name }) => name === 'WebSearch');
      return { ...meter, seen: { ...withMessage(meter.seen, meta, isSubagent), searched } };
    }
    case 'usage':
      return { ...meter, seen: withMessage(meter.seen, meta, isSubagent) };
    case 'task':
      return meta.isSubagent ? { ...meter, seen: { ...meter.seen, hadSubagent: true } } : meter;
    case 'compaction':
      return { ...meter, seen: { ...meter.seen, compacted: true } };
    default:
      return meter;
  }
}
