import { Webhook } from 'standardwebhooks';
import { beforeEach, expect, test } from 'vitest';
import { digestSchema } from '@/lib/channels/digest';
import { changeChannel, listChannels } from '@/lib/channels/store';
import { sendDigestNow, sendDueDigest } from '@/lib/server/digests';
import { onBothDatabases } from '@/test/support/databases';
import { DAY, MINUTE, PUBLIC_URL } from '@/test/support/feed';
import { call, canUseTool, init, reply, result, toolResult } from '@/test/support/messages';
import { Timeline } from '@/test/support/timeline';
import { KEYS } from '../../support/keys';

// Clocks in Berlin go back on Sunday 25 October 2026, so that week has 169 hours.
const BERLIN = { digest: 'with_alerts', digestTimeZone: 'Europe/Berlin' };
const MONDAY = Date.parse('2026-10-26T08:00:00Z');
const used = { input: 0, output: 0 };

onBothDatabases((context) => {
  let timeline;
  beforeEach(() => {
    timeline = new Timeline(context.db, MONDAY - 2 * DAY);
  });

  async function sendAt(now) {
    timeline.now = now;
    while (await sendDueDigest(context.db, timeline.sender));
  }

  function spend(at, project, dollars, steps = []) {
    timeline.now = Date.parse(at);
    const answer = reply({ used: { ...used, input: dollars * 250_000 } });
    return timeline.finishedRun([init(), ...steps, answer, result()], { project });
  }

  test('a digest is off by default, and otherwise comes once, on Monday at nine', async () => {
    const [plain, weekly] = [await timeline.channel(), await timeline.channel(BERLIN)];
    await sendAt(MONDAY - 1);
    expect(weekly.requests).toEqual([]);
    await Promise.all([sendAt(MONDAY), sendAt(MONDAY)]);
    await sendAt(MONDAY + 7 * DAY - 1);
    expect([plain.requests.length, weekly.requests.length]).toEqual([0, 1]);
    await sendAt(MONDAY + 30 * DAY);
    expect(weekly.requests.map(({ body }) => body.data.title)).toEqual([
      'Weekly digest, 2026-10-19 to 2026-10-25',
      'Weekly digest, 2026-11-16 to 2026-11-22',
    ]);
  });

  test('it has the week’s spend, output and waiting for the channel’s projects, and is signed', async () => {
    const secret = `whsec_${'A'.repeat(32)}`;
    const { requests } = await timeline.channel({ ...BERLIN, secret, projects: ['api', 'web'] });
    const write = [call('w', 'Write', { file_path: '/a', content: 'a' }, { used }), toolResult('w')];
    await spend('2026-10-18T21:59:00Z', 'api', 4);
    await spend('2026-10-18T22:00:00Z', 'api', 5, write);
    await spend('2026-10-25T22:59:00Z', 'web', 1);
    await spend('2026-10-25T23:00:00Z', 'web', 100);
    await spend('2026-10-20T12:00:00Z', 'other', 100, write);
    const asking = [init(), call('c', 'Bash', {}, { used }), canUseTool('r', 'Bash', {}, 'c')];
    const waiting = await timeline.run(asking, { project: 'api' });
    timeline.now += 3 * MINUTE;
    await waiting.end([toolResult('c'), result()]);
    await sendAt(MONDAY);

    const [{ body, text, headers }] = requests;
    expect(headers['webhook-signature']).toBe(new Webhook(secret).sign(headers['webhook-id'], new Date(MONDAY), text));
    expect(body).toMatchObject({ version: 1, type: 'digest.weekly', data: digestSchema.parse(body.data) });
    expect(body.data.url).toBe(`${PUBLIC_URL}/costs?start=2026-10-19&end=2026-10-25`);
    expect(Object.fromEntries(body.data.sections.map(({ name, lines }) => [name, lines]))).toMatchObject({
      spend: ['$6.00, up 50% from $4.00', 'api: $5.00, up 25% from $4.00', 'web: $1.00, none the week before'],
      output: ['1 file changed (+1 −0)'],
      waiting: ['3 min in 1 wait'],
    });
  });

  test('one that fails shows on its channel, and is tried again under the same id', async () => {
    const { requests } = await timeline.channel({ ...BERLIN, answers: [{ status: 503 }] });
    await sendAt(MONDAY);
    expect((await listChannels(context.db, { limit: 1 }, KEYS)).items[0].lastFault).toBe('HTTP 503');
    for (const minutes of [9, 10, 20]) await sendAt(MONDAY + minutes * MINUTE);
    expect(requests.map(({ headers }) => headers['webhook-id'])).toEqual(
      Array(2).fill(requests[0].headers['webhook-id']),
    );
  });

  test('a channel for the digest alone gets no alerts, and none once the digest is switched off', async () => {
    const { id, requests } = await timeline.channel({ digest: 'only' });
    await timeline.finishedRun([init(), result({ is_error: true })]);
    expect(await timeline.kindsAt(MINUTE)).toEqual(['failed']);
    expect((await changeChannel(context.db, id, { digest: 'off' }, timeline.sender)).nextDigestAt).toBeNull();
    await sendAt(MONDAY + DAY);
    expect(requests).toEqual([]);
  });

  test('a chat gets it on request, with project names kept as text', async () => {
    await spend('2026-10-20T12:00:00Z', '<!channel> https://x.example', 2);
    await spend('2026-10-20T12:00:00Z', 'api', 1);
    const { id, requests } = await timeline.channel({ type: 'slack' });
    timeline.now = MONDAY;
    expect(await sendDigestNow(context.db, id, timeline.sender)).toMatchObject({ ok: true });
    expect(requests[0].body.blocks[1].text.text).toContain(
      'Spend: $3.00, none the week before\n• &lt;!channel&gt; https[:]//x.example: $2.00',
    );
  });

  test.each([
    [{ type: 'pagerduty', routingKey: 'key', digest: 'only' }, /^digest: /],
    [{ digest: 'only', digestTimeZone: 'Mars/Olympus' }, /^digestTimeZone: /],
  ])('the settings %j are refused by name', async (fields, message) => {
    await expect(timeline.channel(fields)).rejects.toThrow(message);
  });
});
