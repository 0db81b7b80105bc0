// Sends weekly digests. This is not in `pipeline` with the other loops, because a digest is made from views.
import { randomUUID } from 'node:crypto';
import type { Db } from '@/db/database';
import type { ChannelRow } from '@/lib/channels/attempts';
import type { Digest } from '@/lib/channels/digest';
import { claimDigest, lastDigestTime, recordDigest } from '@/lib/channels/digest-schedule';
import { type Sender, sendDigest } from '@/lib/channels/send';
import { type ChannelTest, loadChannel } from '@/lib/channels/store';
import type { Progress } from '@/lib/pipeline/loops/runner';
import { loadDigest } from '@/lib/views/digest/digest';

const digestFor = (db: Db, { digestTimeZone, projects }: ChannelRow, at: number, sender: Sender): Promise<Digest> =>
  loadDigest(db, { at, timeZone: digestTimeZone, projects }, sender.publicUrl);

/** Sends one digest that is due. After a long outage a channel gets only the latest week's. */
export async function sendDueDigest(db: Db, sender: Sender): Promise<Progress> {
  const now = sender.now();
  const channel = await claimDigest(db, now);
  if (!channel) return undefined;
  const dueAt = lastDigestTime(now, channel.digestTimeZone);
  const digest = await digestFor(db, channel, dueAt, sender);
  await recordDigest(db, channel, await sendDigest(channel, { id: `${channel.id}-${dueAt}`, digest }, sender), now);
  return 'more';
}

/** Sends last week's digest at once, and leaves the next one as it was scheduled. */
export async function sendDigestNow(db: Db, channelId: string, sender: Sender): Promise<ChannelTest> {
  const channel = await loadChannel(db, channelId);
  const digest = await digestFor(db, channel, sender.now(), sender);
  const { kind, result } = await sendDigest(channel, { id: randomUUID(), digest }, sender);
  return { ok: kind === 'sent', result };
}
