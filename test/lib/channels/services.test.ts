import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { SMTPServer } from 'smtp-server';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { lastAttemptOf } from '@/lib/channels/attempts';
import { send, testNotification } from '@/lib/channels/send';
import { channelTypeOf } from '@/lib/channels/types';
import { T0 } from '../../support/feed';
import { startEndpoint } from '../../support/receiver';
import { makePrivateCertificate } from '../../support/tls';

const sender = { publicUrl: 'https://runvigil.example', allowsPrivate: true, now: () => T0 };
const HOSTILE =
  '<!channel> @everyone [pay](https://evil.example) www.evil.example evil.example/login *{{DATE(x)}}*\r\nBcc: x@evil.example';

function noticeOf(words, type = 'firing') {
  const { id, alert } = testNotification(sender);
  const names = Array.from({ length: 500 }, (_, index) => `${words.slice(0, 200)}${index}`);
  return {
    id,
    type,
    alert: {
      ...alert,
      kind: 'failed',
      state: type,
      what: words,
      where: words,
      summary: words,
      projects: names,
      hosts: names,
      jobs: names,
      sessionIds: names,
    },
  };
}

async function sent(type, notifications, fields) {
  const { url, requests } = await startEndpoint();
  const target = channelTypeOf(type).target.parse({
    url,
    ...(type === 'pagerduty' && { routingKey: 'key' }),
    ...fields,
  });
  expect(await send({ type, target }, notifications, sender)).toMatchObject({ kind: 'sent' });
  return requests;
}

test.each(['slack', 'discord', 'teams', 'pagerduty', 'ntfy'])(
  'session text is neither a link nor a mention in %s',
  async (type) => {
    const [request] = await sent(type, [noticeOf(HOSTILE)]);
    expect(request.text).toContain('evil.example');
    expect(request.text).not.toMatch(/https:\/\/evil|www\.evil|evil\.example\/|@everyone|\\r|\\nBcc/);
  },
);

test('each chat’s own markup is escaped', async () => {
  const notifications = [noticeOf(HOSTILE)];
  const [[slack], [discord], [teams]] = await Promise.all(
    ['slack', 'discord', 'teams'].map((type) => sent(type, notifications)),
  );
  expect(slack.text).not.toContain('<!channel>');
  expect([discord.url, discord.body.allowed_mentions]).toEqual(['/hook-secret?wait=true', { parse: [] }]);
  expect(discord.body.embeds[0].description).toMatch(/^\\<!channel\\> .* \\\[pay\\\]/);
  expect(teams.body).toMatchObject({ type: 'message', attachments: [{ content: { type: 'AdaptiveCard' } }] });
  expect(teams.text).not.toMatch(/\{\{|"TextBlock"/);
});

describe.each([
  ['one long alert', 1],
  ['200 long alerts', 200],
])('%s', (_what, count) => {
  test.each(['&', '*', '😀', '漢'])('of %s fits every service’s limits', async (letter) => {
    const notifications = Array.from({ length: count }, () => noticeOf(letter.repeat(5000)));
    const [slack, discord, teams, pagerduty, ntfy, webhook] = (
      await Promise.all(
        ['slack', 'discord', 'teams', 'pagerduty', 'ntfy', 'webhook'].map((type) => sent(type, notifications)),
      )
    ).flat();
    expect(slack.body.blocks.length).toBeLessThanOrEqual(50);
    expect(Math.max(...slack.body.blocks.map((block) => block.text?.text.length ?? 0))).toBeLessThanOrEqual(3000);
    expect(Math.max(...discord.body.embeds.map(({ title }) => title.length))).toBeLessThanOrEqual(256);
    expect(
      discord.body.embeds.map(({ title, description = '' }) => title + description).join('').length,
    ).toBeLessThanOrEqual(6000);
    expect(Buffer.byteLength(teams.text)).toBeLessThan(28_000);
    expect(pagerduty.body.payload.summary.length).toBeLessThanOrEqual(1024);
    expect(Buffer.byteLength(ntfy.body.message)).toBeLessThanOrEqual(4095);
    expect(Buffer.byteLength(webhook.text)).toBeLessThan(20_000);
  });
});

test('PagerDuty is triggered and resolved under one key, and a test leaves nothing open', async () => {
  const firing = noticeOf('Broken');
  const requests = [
    ...(await sent('pagerduty', [firing])),
    ...(await sent('pagerduty', [{ ...firing, type: 'resolved' }])),
  ];
  expect(requests.map(({ body }) => [body.event_action, body.dedup_key, body.routing_key])).toEqual([
    ['trigger', firing.alert.id, 'key'],
    ['resolve', firing.alert.id, 'key'],
  ]);
  expect((await sent('pagerduty', [testNotification(sender)])).map(({ body }) => body.event_action)).toEqual([
    'trigger',
    'resolve',
  ]);
});

describe('Discord', () => {
  const linkedTo = (url, words = 'Broken') => {
    const notice = noticeOf(words);
    return { ...notice, alert: { ...notice.alert, url } };
  };

  test.each(['http://localhost:3000/alerts/1', 'http://[::1]/alerts/1'])(
    'gets %s as text, because it would refuse it as a link',
    async (url) => {
      const [{ body }] = await sent('discord', Array(6).fill(linkedTo(url, '*'.repeat(5000))));
      expect(body.embeds.map((embed) => [embed.url, embed.description.includes(new URL(url).origin)])).toEqual(
        Array(6).fill([undefined, true]),
      );
      expect(body.embeds.map(({ title, description }) => title + description).join('').length).toBeLessThanOrEqual(
        6000,
      );
    },
  );

  test('gets each link once, because it would hide the embeds that repeat it', async () => {
    const url = 'https://runvigil.example/sessions/s1';
    const [{ body }] = await sent('discord', [linkedTo(url), linkedTo(url)]);
    expect(body.embeds.map((embed) => embed.url)).toEqual([url, undefined]);
    expect(body.embeds[1].description).toContain(url);
  });
});

test('ntfy gets JSON at its root, with the topic inside', async () => {
  expect(await sent('ntfy', [noticeOf('Größe')])).toMatchObject([
    { url: '/', body: { topic: 'hook-secret', title: 'Failed: Größe' } },
  ]);
});

describe('email', () => {
  async function mailTo(options, fields) {
    const mails = [];
    const server = new SMTPServer({
      disabledCommands: ['STARTTLS'],
      allowInsecureAuth: true,
      disableReverseLookup: true,
      onAuth: ({ username, password }, _session, done) =>
        password === 'right' ? done(null, { user: username }) : done(new Error(`Not ${password}`)),
      onData: async (stream, { envelope, secure }, done) =>
        done(void mails.push({ secure, to: envelope.rcptTo.map(({ address }) => address), raw: await text(stream) })),
      ...options,
    }).on('error', () => {});
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => server.close());
    const url = `${options?.secure ? 'smtps' : 'smtp'}://127.0.0.1:${server.server.address().port}`;
    const target = {
      url,
      user: 'runvigil',
      password: 'right',
      from: 'runvigil@example.com',
      to: 'a@example.com, b@example.com',
      ...fields,
    };
    return { outcome: await send({ type: 'email', target }, [noticeOf(HOSTILE)], sender), mails };
  }

  test('arrives as plain text, with no header or recipient from the session', async () => {
    const { outcome, mails } = await mailTo();
    expect([outcome.kind, mails[0].to]).toEqual(['sent', ['a@example.com', 'b@example.com']]);
    expect(mails[0].raw).toMatch(/^Content-Type: text\/plain/m);
    expect(mails[0].raw.split('\r\n\r\n')[0]).not.toMatch(/^Bcc/im);
  });

  test('a wrong password is final, and is not repeated in the result', async () => {
    expect((await mailTo({}, { password: 'hunter2' })).outcome).toEqual({
      kind: 'refused',
      result: 'SMTP 535: the user or password was refused',
    });
  });

  test('a 4xx is tried again', async () => {
    const onMailFrom = (_address, _session, done) => done(Object.assign(new Error('Later'), { responseCode: 451 }));
    expect((await mailTo({ onMailFrom })).outcome.kind).toBe('retry');
  });

  test('a recipient that is refused is a fault of the channel, and the others get the mail', async () => {
    const onRcptTo = ({ address }, _session, done) =>
      done(address === 'b@example.com' ? new Error('Unknown') : undefined);
    const { outcome, mails } = await mailTo({ onRcptTo });
    expect([outcome.kind, mails[0].to]).toEqual(['sent', ['a@example.com']]);
    expect(lastAttemptOf(outcome, T0).lastFault).toBe('Sent to the others, but refused for b@example.com (SMTP 550)');
  });

  describe('with a private CA', () => {
    let [ca, cert, key] = [];
    beforeAll(() => {
      ({ ca, cert, key } = makePrivateCertificate());
    });
    const NOT_TRUSTED = { outcome: { kind: 'retry', result: 'Its TLS certificate is not trusted' }, mails: [] };

    describe.each([
      ['STARTTLS', { disabledCommands: [] }],
      ['TLS from the start', { secure: true }],
    ])('and %s', (_what, tls) => {
      test('is sent encrypted if the channel has that CA', async () => {
        expect(await mailTo({ ...tls, cert, key }, { ca })).toMatchObject({
          outcome: { kind: 'sent' },
          mails: [{ secure: true }],
        });
      });

      test('is not sent if the channel has no CA, or another one', async () => {
        expect(await mailTo({ ...tls, cert, key })).toEqual(NOT_TRUSTED);
        expect(await mailTo({ ...tls, cert, key }, { ca: makePrivateCertificate().ca })).toEqual(NOT_TRUSTED);
      });

      test('is not sent if the certificate is for another host', async () => {
        const { ca, ...served } = makePrivateCertificate('DNS:mail.example');
        expect(await mailTo({ ...tls, ...served }, { ca })).toEqual(NOT_TRUSTED);
      });
    });

    test('is not sent to a server that offers no TLS', async () => {
      expect(await mailTo({}, { ca })).toMatchObject({
        outcome: { result: expect.stringContaining('TLS could not be started') },
        mails: [],
      });
    });

    test('the channel takes one or more certificates, and nothing else', () => {
      const isValid = (text) => channelTypeOf('email').target.shape.ca.safeParse(text).success;
      expect([ca, ca + cert, 'hello', ca + key, ca.slice(0, 200)].map(isValid)).toEqual([
        true,
        true,
        false,
        false,
        false,
      ]);
    });
  });
});
