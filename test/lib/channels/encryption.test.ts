import fs from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { sql } from 'drizzle-orm';
import { beforeEach, expect, test } from 'vitest';
import { dump } from '@/db/backup/dump';
import { loadChannelFaults } from '@/lib/channels/faults';
import { reencryptChannels } from '@/lib/channels/reencrypt';
import { changeChannel, listChannels, testChannel } from '@/lib/channels/store';
import { onBothDatabases } from '../../support/databases';
import { MINUTE, SECOND, T0 } from '../../support/feed';
import { KEYS, keyringOf } from '../../support/keys';
import { init, result } from '../../support/messages';
import { MIGRATIONS } from '../../support/paths';
import { scratch } from '../../support/scope';
import { Timeline } from '../../support/timeline';

const OTHER_KEYS = keyringOf('another key');
const NTFY = { type: 'ntfy', token: 'tk_canary' };
const SECRETS = /hook-secret|tk_canary/;

onBothDatabases((context) => {
  let timeline: Timeline;
  beforeEach(() => {
    timeline = new Timeline(context.db);
  });

  const stored = async () => JSON.stringify(await context.db.execute(sql`select * from channels`));
  const listed = async () => (await listChannels(context.db, { limit: 10 }, timeline.sender.keys)).items;
  const works = async (id: string) => (await testChannel(context.db, id, timeline.sender)).ok;
  const change = (id: string, body) => changeChannel(context.db, id, body, timeline.sender);
  const fail = () => timeline.finishedRun([init(), result({ is_error: true, result: 'Broken' })]);

  async function restartWith(keys) {
    timeline.sender.keys = keys;
    await reencryptChannels(context.db, keys);
  }

  test('neither the database nor a backup holds a channel’s address or token, and the receiver gets both', async () => {
    const { id, requests } = await timeline.channel(NTFY);
    await change(id, { name: 'Renamed', token: 'tk_canary_2' });
    const file = path.join(scratch(), 'backup');
    await dump(context.db, MIGRATIONS, file, T0);
    const backup = gunzipSync(fs.readFileSync(file)).toString();

    expect(backup).toContain('Renamed');
    expect(backup + (await stored())).not.toMatch(SECRETS);
    expect(await listed()).toMatchObject([
      { encryption: 'encrypted', destination: '127.0.0.1', secrets: ['url', 'token'] },
    ]);
    expect([await works(id), requests[0].headers.authorization]).toEqual([true, 'Bearer tk_canary_2']);
  });

  test('a channel that was stored without a key says so, and is encrypted at the first start with one', async () => {
    await restartWith(keyringOf());
    const { id } = await timeline.channel(NTFY);
    expect([(await listed())[0].encryption, await works(id)]).toEqual(['plain', true]);

    await restartWith(KEYS);
    expect([(await listed())[0].encryption, await works(id)]).toEqual(['encrypted', true]);
    expect(await stored()).not.toMatch(SECRETS);
  });

  test('after one start with the new key and the old one, the old one is not needed', async () => {
    const { id } = await timeline.channel();
    await restartWith({ current: OTHER_KEYS.current, older: [KEYS.current] });
    await restartWith(OTHER_KEYS);
    expect(await works(id)).toBe(true);
  });

  test('without its key a channel is reported, keeps its secrets through a change, and gets its alerts once the key is back', async () => {
    const { id, received } = await timeline.channel();
    await restartWith(OTHER_KEYS);
    expect(await loadChannelFaults(context.db, T0, OTHER_KEYS)).toMatchObject({
      unreadable: [{ name: 'webhook' }],
      hasWorking: false,
    });
    await fail();
    await timeline.at(SECOND);
    expect(await change(id, { name: 'Renamed' })).toMatchObject({
      name: 'Renamed',
      encryption: 'unreadable',
      lastFault: 'The server lacks the key to its secrets',
    });
    expect(received()).toEqual([]);

    await restartWith(KEYS);
    await timeline.at(MINUTE);
    expect(received()).toEqual(['firing failed']);
  });

  test('a channel whose key is lost works once its secrets are entered again', async () => {
    const { id, url } = await timeline.channel(NTFY);
    await restartWith(OTHER_KEYS);
    await expect(change(id, { token: 'tk_new' })).rejects.toThrow('url: must be given again');
    expect(await change(id, { url })).toMatchObject({ encryption: 'encrypted', droppedSecrets: ['token'] });
    expect(await works(id)).toBe(true);
  });

  test('encrypted secrets that are copied to another channel cannot be read there', async () => {
    const [first, second] = [await timeline.channel(), await timeline.channel()];
    await context.db.execute(sql`update channels set target = (select target from channels where id = ${first.id})`);
    expect([await works(first.id), await works(second.id)]).toEqual([true, false]);
  });
});
