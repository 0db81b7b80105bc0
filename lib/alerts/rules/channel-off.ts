import { and, isNotNull, isNull } from 'drizzle-orm';
import { channels } from '@/db/schema/alerts';
import type { Detection, Location } from '../condition';
import { defineRule } from '../rule';

type SwitchedOff = { code: 'channel_off'; name: string; answer: string | null };

export const channelOff = defineRule({
  kind: 'channel_off',
  label: 'Channel off',
  firesWhen: 'Runvigil switched a channel off, because its service said that the destination is gone.',
  severity: 'critical',
  thresholds: {},

  async query({ db, now }): Promise<(Detection<SwitchedOff> & Location)[]> {
    const { id, name, switchedOffAt, switchedOffBy } = channels;
    const rows = await db
      .select({ id, name, switchedOffAt, switchedOffBy })
      .from(channels)
      .where(and(isNotNull(switchedOffAt), isNull(channels.personId)));
    return rows.map((row) => ({
      cause: `channel ${row.id}`,
      subject: `channel ${row.id}`,
      evidence: { code: 'channel_off', name: row.name, answer: row.switchedOffBy },
      since: row.switchedOffAt ?? now,
      sessionId: null,
      project: null,
      host: null,
    }));
  },

  describe: ({ name, answer }) => `The channel “${name}” was switched off after ${answer}, and gets no alerts`,
  advise: () => 'Under Settings → Channels, give it a working address and switch it on, or remove it.',
});
