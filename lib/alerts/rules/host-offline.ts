import { and, isNull, lte } from 'drizzle-orm';
import { hosts } from '@/db/schema/hosts';
import { formatDuration } from '@/lib/base/format';
import { SECOND } from '@/lib/base/time';
import { OFFLINE_AFTER_MS, type ServerTime } from '@/lib/hosts/presence';
import { defineRule, type RuleConfig } from '../rule';
import { seconds } from '../thresholds';
import { lost } from './lost';

/** Time in which the server was not listening does not count as the host's silence. */
export const offlineAlertDueAt = (
  heardAt: number,
  { afterSeconds }: RuleConfig<'afterSeconds'>,
  { listeningSince }: ServerTime,
): number => Math.max(heardAt, listeningSince) + afterSeconds * SECOND;

const OFFLINE = { cause: 'offline', evidence: { code: 'offline' } };

export const hostOffline = defineRule({
  kind: 'host_offline',
  label: 'Host offline',
  firesWhen: 'A host falls silent that has open unattended runs, or is marked as always on.',
  severity: 'critical',
  thresholds: { afterSeconds: seconds('Silence for', 120, 45) },
  lifecycle: { groupsOnlyAtStart: true },

  // This finds only that one session is silent. `conditions/silent-hosts.ts` decides whether its whole host is.
  checkSession({ derived, source, now, configOf }) {
    const isLost = derived.reason?.code === 'unheard' || derived.reason?.code === 'abandoned';
    if (!(derived.live || isLost) || now - source.heardAt < OFFLINE_AFTER_MS) return [];
    const lastsMs = isLost ? configOf(lost).closeAfterSeconds * SECOND : undefined;
    return [{ ...OFFLINE, since: source.heardAt, lastsMs }];
  },

  async query({ db, configIn, ...time }) {
    const silent = await db
      .select()
      .from(hosts)
      .where(and(hosts.alwaysOn, isNull(hosts.retiredAt), lte(hosts.heardAt, time.now - OFFLINE_AFTER_MS)));
    return silent.map(({ id, name, heardAt }) => ({
      ...OFFLINE,
      subject: `host ${id}`,
      since: heardAt,
      dueAt: offlineAlertDueAt(heardAt, configIn(null), time),
      sessionId: null,
      project: null,
      host: name,
    }));
  },

  describe: (_evidence, { since, now }) => `The host has not been heard for ${formatDuration(now - since)}`,
  advise: () =>
    'Check that the machine is up, its agent is running and the Hosts page does not show its token as revoked. `runvigil doctor` there tests the way to the server.',
});
