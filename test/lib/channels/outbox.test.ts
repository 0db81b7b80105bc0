import { Webhook } from 'standardwebhooks';
import { beforeEach, expect, test } from 'vitest';
import { setAcknowledged } from '@/lib/alerts/acknowledge';
import { newSigningSecret } from '@/lib/channels/defaults';
import { sendNext } from '@/lib/channels/outbox';
import { changeChannel, createChannel, listChannels, removeChannel, testChannel } from '@/lib/channels/store';
import { loadAlert } from '@/lib/views/alerts/detail';
import { onOneDatabase } from '../../support/databases';
import { DAY, MINUTE, SECOND } from '../../support/feed';
import { KEYS } from '../../support/keys';
import { init, result } from '../../support/messages';
import { startEndpoint } from '../../support/receiver';
import { Timeline } from '../../support/timeline';

onOneDatabase((context) => {
  let timeline;
  beforeEach(() => {
    timeline = new Timeline(context.db);
  });

  const fail = (project = 'api') => timeline.finishedRun([init(), result({ is_error: true })], { project });
  const deliveries = async () =>
    (await loadAlert(context.db, (await timeline.alerts())[0].id, timeline.readContext)).deliveries;
  const channels = async () => (await listChannels(context.db, { limit: 50 }, KEYS)).items;

  test('a webhook is signed, and is tried again within 10 s under the same id', async () => {
    timeline = new Timeline(context.db, Date.now());
    const secret = newSigningSecret();
    const { requests } = await timeline.channel({ secret, answers: [{ status: 503 }] });
    await fail();
    await timeline.at(0);
    expect(await deliveries()).toMatchObject([{ state: 'pending', result: 'HTTP 503' }]);
    await timeline.at(5 * SECOND);
    expect(await deliveries()).toMatchObject([{ state: 'sent', attempts: 2, result: 'HTTP 200' }]);
    const [first, second] = requests;
    expect(second.headers['webhook-id']).toBe(first.headers['webhook-id']);
    expect(new Webhook(secret).verify(second.text, second.headers)).toMatchObject({
      version: 1,
      type: 'alert.firing',
      data: { sessionIds: ['s1'] },
    });
  });

  test.each([
    ['webhook', { status: 429, headers: { 'retry-after': '90' } }, 90],
    ['webhook', { status: 404 }, 5],
    ['webhook', { status: 302, headers: { location: '/elsewhere' } }, 5],
    ['slack', { status: 429, headers: { 'retry-after': '30' } }, 30],
    ['slack', { status: 500, body: 'rollup_error' }, 5],
    ['discord', { status: 429, body: '{"retry_after":11.5}' }, 11.5],
    ['pagerduty', { status: 429 }, 180],
    ['teams', { status: 502 }, 5],
    ['ntfy', { status: 429 }, 5],
  ])('%s answering %j is tried again after %d s, and not before', async (type, answer, seconds) => {
    const { requests } = await timeline.channel({
      type,
      answers: [answer],
      ...(type === 'pagerduty' && { routingKey: 'key' }),
    });
    await fail();
    await timeline.at(0);
    await fail('other');
    await timeline.at(seconds * SECOND - 1);
    expect(requests).toHaveLength(1);
    await timeline.at(seconds * SECOND);
    expect(await timeline.alerts()).toHaveLength(2);
    expect(await deliveries()).toMatchObject([{ state: 'sent' }]);
  });

  test.each([
    ['slack', { status: 400, body: 'invalid_payload' }, 'HTTP 400 invalid_payload', true],
    ['slack', { status: 410, body: 'channel_is_archived' }, 'HTTP 410 channel_is_archived', false],
    ['discord', { status: 404 }, 'HTTP 404', false],
    ['pagerduty', { status: 400, body: 'bad key: key' }, 'HTTP 400', true],
    ['webhook', { status: 410 }, 'HTTP 410', false],
  ])('%s answering %j is not tried again', async (type, answer, result, enabled) => {
    const { requests } = await timeline.channel({
      type,
      answers: [answer],
      ...(type === 'pagerduty' && { routingKey: 'key' }),
    });
    await fail();
    await timeline.setRule('channel_off', { enabled: false });
    for (const at of [0, 10 * MINUTE, DAY]) await timeline.at(at);
    expect([requests.length, await deliveries(), await channels()]).toMatchObject([
      1,
      [{ state: 'failed', result }],
      [{ enabled, lastFault: result }],
    ]);
  });

  test('a resolution waits for its announcement, and a dead channel is given up after a day', async () => {
    const channel = await timeline.channel({ answers: [{ status: 500 }, { status: 500 }] });
    await timeline.channel({ name: 'dead', answers: Array(20).fill({ status: 500 }) });
    await timeline.setRule('failed', { closeAfterSeconds: 10 });
    await fail();
    for (const at of [0, 5 * SECOND, 20 * SECOND, 35 * SECOND, DAY + MINUTE, DAY + 2 * MINUTE]) await timeline.at(at);
    expect(channel.requests.map(({ body }) => `${body.type} ${body.data.state}`).slice(2)).toEqual([
      'alert.firing firing',
      'alert.resolved resolved',
    ]);
    expect((await deliveries()).filter((delivery) => delivery.channel === 'dead').map(({ state }) => state)).toEqual([
      'failed',
      'failed',
    ]);
  });

  test('a message that a dying server was sending goes out again when its lease ends', async () => {
    const channel = await timeline.channel({ groupWaitSeconds: 1, answers: [{ hangs: true }] });
    await fail();
    await timeline.at(0);
    timeline.now += SECOND;
    const dying = new AbortController();
    const attempt = sendNext(context.db, channel.id, { ...timeline.sender, signal: dying.signal });
    await expect.poll(() => channel.requests).toHaveLength(1);
    await timeline.at(30 * SECOND);
    expect(channel.requests).toHaveLength(1);
    await timeline.at(32 * SECOND);
    dying.abort();
    await attempt;
    expect([channel.requests.length, await deliveries()]).toMatchObject([2, [{ state: 'sent' }]]);
  });

  test('many alerts at once are one message to people, and the next keeps to the service’s pace', async () => {
    const { requests } = await timeline.channel({ type: 'ntfy' });
    for (let index = 0; index < 12; index++) await fail(`p${index}`);
    await timeline.at(0);
    await fail('late');
    await timeline.at(5 * SECOND - 1);
    expect(requests.map(({ body }) => body)).toMatchObject([
      { title: '12 alerts firing', message: expect.stringContaining('And 7 more') },
    ]);
    await timeline.at(5 * SECOND);
    expect(requests).toHaveLength(2);
  });

  test('a channel that is switched on again gets the open alerts that it missed, and the ends of those that it knows', async () => {
    const channel = await timeline.channel({ answers: [{ status: 410 }] });
    const switchTo = (enabled) => changeChannel(context.db, channel.id, { enabled }, timeline.sender);
    await fail();
    await timeline.at(0);
    await switchTo(true);
    await timeline.at(SECOND);
    await switchTo(false);
    await timeline.at(DAY);
    await switchTo(true);
    await timeline.at(DAY);
    expect(channel.received()).toEqual(['firing failed', 'firing failed', 'resolved failed']);
  });

  test('a channel that its service switches off is an alert on the others, until it is switched on', async () => {
    const gone = await timeline.channel({ type: 'slack', name: 'Ops', answers: [{ status: 404 }] });
    const other = await timeline.channel();
    const paused = await timeline.channel();
    await changeChannel(context.db, paused.id, { enabled: false }, timeline.sender);
    await fail();
    for (const seconds of [0, 1]) await timeline.at(seconds * SECOND);
    expect(other.requests[1].body.data.summary).toBe(
      'The channel “Ops” was switched off after HTTP 404, and gets no alerts (Runvigil)',
    );
    await changeChannel(context.db, gone.id, { enabled: true }, timeline.sender);
    for (const seconds of [2, 12]) await timeline.at(seconds * SECOND);
    expect(other.received()).toEqual(['firing failed', 'firing channel_off', 'resolved channel_off']);
    expect(gone.requests.map(({ body }) => body.text)).toEqual(Array(2).fill('Failed: api on build-01'));
  });

  test('an acknowledgement stops a delivery, even during an attempt', async () => {
    const channel = await timeline.channel({ groupWaitSeconds: 1, answers: [{ hangs: true }] });
    await fail();
    const [{ id }] = await timeline.at(0);
    timeline.now += SECOND;
    const timeout = new AbortController();
    const attempt = sendNext(context.db, channel.id, { ...timeline.sender, signal: timeout.signal });
    await expect.poll(() => channel.requests).toHaveLength(1);
    await setAcknowledged(context.db, id, true, timeline.now);
    await timeline.at(2 * SECOND);
    timeout.abort();
    await attempt;
    expect(await deliveries()).toMatchObject([{ state: 'cancelled', result: 'The alert was acknowledged' }]);
    await timeline.at(MINUTE);
    expect(channel.requests).toHaveLength(1);
  });

  test.each([
    [
      'is given another address',
      ({ id, url }) => changeChannel(context.db, id, { url: `${url}-2` }, timeline.sender),
      'sent',
    ],
    ['passes a test', ({ id }) => testChannel(context.db, id, timeline.sender), 'sent'],
    ['is only renamed', ({ id }) => changeChannel(context.db, id, { name: 'Other' }, timeline.sender), 'pending'],
  ])('a channel that was told to wait for an hour %s', async (_what, fix, state) => {
    const channel = await timeline.channel({ answers: [{ status: 429, headers: { 'retry-after': '3600' } }] });
    await fail();
    await timeline.at(0);
    await fix(channel);
    await timeline.at(SECOND);
    expect(await deliveries()).toMatchObject([{ state }]);
  });

  test('a channel that refused an alert and its reminders gets one message when it is fixed', async () => {
    const refusals = Array(3).fill({ status: 400 });
    const { id, requests } = await timeline.channel({ type: 'slack', remindAfterSeconds: 60, answers: refusals });
    await timeline.setRule('failed', { severity: 'critical' });
    await fail();
    for (const seconds of [0, 30, 60, 120]) await timeline.at(seconds * SECOND);
    await testChannel(context.db, id, timeline.sender);
    for (const seconds of [130, 140, 150]) await timeline.at(seconds * SECOND);
    expect([requests.length, (await deliveries()).map(({ state }) => state)]).toEqual([
      5,
      ['failed', 'failed', 'sent'],
    ]);
  });

  test('a channel that is fixed is not sent an alert that was acknowledged meanwhile, until that is taken back', async () => {
    const channel = await timeline.channel({ type: 'slack', answers: [{ status: 400 }] });
    await fail();
    const [{ id }] = await timeline.at(0);
    await setAcknowledged(context.db, id, true, timeline.now);
    await timeline.at(SECOND);
    await changeChannel(context.db, channel.id, { url: `${channel.url}-2` }, timeline.sender);
    expect(await sendNext(context.db, channel.id, timeline.sender)).toBe(false);
    await setAcknowledged(context.db, id, false, timeline.now);
    await timeline.at(2 * SECOND);
    expect(channel.requests.map(({ url }) => url)).toEqual(['/hook-secret', '/hook-secret-2']);
  });

  test('edits of different fields that are made at once are all kept', async () => {
    const { id } = await timeline.channel({ type: 'ntfy' });
    const edits = {
      name: 'Phones',
      projects: ['api'],
      kinds: ['lost'],
      minSeverity: 'critical',
      groupWaitSeconds: 7,
      enabled: false,
    };
    await Promise.all(
      Object.entries({ ...edits, token: 'tk' }).map(([field, value]) =>
        changeChannel(context.db, id, { [field]: value }, timeline.sender),
      ),
    );
    expect(await channels()).toMatchObject([{ ...edits, secrets: ['url', 'token'] }]);
  });

  test('a key that the channel cannot do without must be given again for a new host', async () => {
    const { id } = await timeline.channel({ type: 'pagerduty', routingKey: 'key' });
    const { url } = await startEndpoint();
    await expect(changeChannel(context.db, id, { url }, timeline.sender)).rejects.toThrow(
      'routingKey: must be given again when the host or port changes',
    );
  });

  test('a heartbeat goes out every minute, and carries no alert', async () => {
    const { requests } = await timeline.channel({ type: 'heartbeat' });
    await fail();
    for (const seconds of [0, 30, 59, 60]) await timeline.at(seconds * SECOND);
    expect(requests.map(({ method, text }) => method + text)).toEqual(['GET', 'GET']);
  });

  test('removing a channel keeps the record of its deliveries', async () => {
    const { id } = await timeline.channel({ groupWaitSeconds: 60 });
    await fail();
    await timeline.at(0);
    await removeChannel(context.db, id);
    expect(await deliveries()).toMatchObject([
      { channel: 'webhook', state: 'failed', result: 'The channel was removed' },
    ]);
  });

  test('no secret comes back, a change keeps those that it does not name, and none follows to a new host', async () => {
    const { id, requests } = await timeline.channel({ type: 'ntfy', token: 'tk_private' });
    const changed = await changeChannel(context.db, id, { name: 'Phones' }, timeline.sender);
    await testChannel(context.db, id, timeline.sender);
    expect(JSON.stringify([changed, await channels()])).not.toMatch(/tk_private|hook-secret/);
    const elsewhere = await startEndpoint();
    expect([changed, await changeChannel(context.db, id, { url: elsewhere.url }, timeline.sender)]).toMatchObject([
      { secrets: ['url', 'token'], droppedSecrets: [] },
      { secrets: ['url'], droppedSecrets: ['token'], lastAttemptAt: null },
    ]);
    await testChannel(context.db, id, timeline.sender);
    expect([...requests, ...elsewhere.requests].map(({ headers }) => headers.authorization)).toEqual([
      'Bearer tk_private',
      undefined,
    ]);
  });

  test.each(['127.0.0.1', 'localhost', '[::ffff:127.0.0.1]', '2130706433'])(
    '%s is refused on saving, and again on connecting',
    async (host) => {
      const { url, requests } = await startEndpoint();
      const strict = { ...timeline.sender, allowsPrivate: false };
      const targets = [
        { type: 'webhook', url: url.replace('127.0.0.1', host) },
        { type: 'email', url: `smtp://${host}:${new URL(url).port}`, from: 'a@example.com', to: 'b@example.com' },
      ];
      for (const target of targets) {
        await expect(createChannel(context.db, { name: 'own', ...target }, strict)).rejects.toThrow(
          /RUNVIGIL_ALLOW_PRIVATE_WEBHOOKS/,
        );
        const { id } = await createChannel(context.db, { name: 'own', ...target }, timeline.sender);
        await expect(changeChannel(context.db, id, { url: target.url }, strict)).rejects.toThrow(/private/);
        expect(await testChannel(context.db, id, strict)).toEqual({
          ok: false,
          result: expect.stringContaining('private'),
        });
      }
      expect(requests).toEqual([]);
    },
  );
});
