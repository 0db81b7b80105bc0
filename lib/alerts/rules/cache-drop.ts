import { formatPercent } from '@/lib/base/format';
import { type CacheHistory, type CacheUse, loadCacheHistories, RECENT_CACHE_MS } from '@/lib/costs/store/cache-history';
import { type Detection, NEVER } from '../condition';
import { defineRule, type RuleConfig } from '../rule';
import { percent } from '../thresholds';

type Drop = { code: 'cache_drop'; rate: number; usual: number; newVersions: string[] };

const FEWEST_RECENT = 5;
const FEWEST_IN_BASELINE = 10;
const FEWEST_TOKENS = 1e6;

const hitRateOf = ({ cacheRead, promptTokens }: CacheUse): number => cacheRead / (promptTokens || 1);

/** An open alert stays open until the rate has recovered by half of the threshold, so that it does not flap. */
export function checkCache({ recent, baseline }: CacheHistory, { points }: RuleConfig<'points'>): Detection<Drop>[] {
  const [rate, usual] = [hitRateOf(recent), hitRateOf(baseline)];
  const drop = (usual - rate) * 100;
  if (recent.runs === 0 || baseline.runs < FEWEST_IN_BASELINE || drop < points / 2) return [];
  const isSure =
    drop >= points && recent.runs >= FEWEST_RECENT && recent.promptTokens >= FEWEST_TOKENS && recent.hasLive;
  const newVersions = recent.versions.filter((version) => !baseline.versions.includes(version));
  return [
    {
      cause: 'cache',
      isByProject: true,
      evidence: { code: 'cache_drop', rate, usual, newVersions },
      since: recent.from,
      until: recent.lastAt + RECENT_CACHE_MS,
      dueAt: isSure ? undefined : NEVER,
    },
  ];
}

export const cacheDrop = defineRule({
  kind: 'cache_drop',
  label: 'Cache drop',
  firesWhen: 'A project’s cache hit rate is well below that of its last two weeks.',
  severity: 'warning',
  thresholds: { points: percent('Below the usual by', 20, 'points') },

  queryProjects: async ({ db, configIn, now }) =>
    [...(await loadCacheHistories(db, now))].flatMap(([project, history]) =>
      checkCache(history, configIn(project)).map((found) => ({ ...found, project, subject: 'cache' })),
    ),

  describe({ rate, usual, newVersions }) {
    const suspects = newVersions.length > 0 ? `; CLI version ${newVersions.join(' and ')} is new here` : '';
    return `The cache hit rate fell to ${formatPercent(rate)} from the usual ${formatPercent(usual)}${suspects}`;
  },
  advise: () => 'Look for what now changes early in the prompt: a new CLI version, model, tool list or system prompt.',
});
