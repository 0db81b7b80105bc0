import type { Measure } from '@/lib/views/costs/measures';

export const MEASURE_TEXTS: Record<Measure, { title: string; method: string }> = {
  all: { title: 'All spend', method: 'What each session spent within the range and the filters.' },
  carried: {
    title: 'Carried history',
    method:
      'Earlier turns, sent again with every step of a later one: the context beyond the session’s first request, priced as it was read or written.',
  },
  expired: {
    title: 'Cache written again after it expired',
    method:
      'Tokens that were cached one request earlier, and were written again after a pause longer than the cache lives. Less what reading them costs.',
  },
  broken: {
    title: 'Cache written again after it broke',
    method:
      'Tokens that were written again while the cache should still have held them: something early in the prompt changed, such as the model or the tools. Compactions do not count.',
  },
  subagents: { title: 'Subagents', method: 'The requests that subagents made.' },
  failed: { title: 'Runs that failed', method: 'The whole spend of unattended runs that ended in failure.' },
  lost: {
    title: 'Runs that were lost',
    method: 'The whole spend of unattended runs that ended with no result.',
  },
  looped: {
    title: 'Runs that looped',
    method: 'The whole spend of other unattended runs in which one call failed five times in a row.',
  },
  no_output: {
    title: 'Runs that produced nothing',
    method:
      'The whole spend of unattended runs that succeeded with no edit, commit, push or pull request. That is as it should be for a run that only reads or answers.',
  },
  ended: {
    title: 'Runs that ended',
    method: 'The whole spend of unattended runs that succeeded, failed or were lost.',
  },
};
