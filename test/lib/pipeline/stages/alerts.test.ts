import { sql } from 'drizzle-orm';
import { beforeEach, describe, expect, test } from 'vitest';
import { setAcknowledged } from '@/lib/alerts/acknowledge';
import { createSilence } from '@/lib/alerts/silences';
import { setAlwaysOn } from '@/lib/hosts/store';
import { reviewAlerts } from '@/lib/pipeline/stages/alerts';
import { countFiring } from '@/lib/views/alerts/list';
import { onOneDatabase } from '../../../support/databases';
import { HOST, HOUR, MINUTE, SECOND, serverTimeAt } from '../../../support/feed';
import { init, reply, result, system } from '../../../support/messages';
import { hostNamed, Timeline } from '../../../support/timeline';

const overloaded = () => system('api_retry', { attempt: 1, retry_delay_ms: 30_000, error_status: 529 });
const failure = () => [init(), result({ is_error: true })];

onOneDatabase((context) => {
  let timeline;
  let channel;
  beforeEach(async () => {
    timeline = new Timeline(context.db);
    channel = await timeline.channel();
  });

  describe('grouping', () => {
    test('a storm over 40 sessions is one alert and one message each way', async () => {
      const runs = [];
      for (let index = 0; index < 40; index++) {
        timeline.now += 100;
        runs.push(await timeline.run([init(), overloaded()], { project: `p${index % 8}` }));
      }
      await timeline.at(61 * SECOND);
      expect(await timeline.at(64 * SECOND)).toMatchObject([{ where: '40 sessions in 8 projects on build-01' }]);
      for (const run of runs) await run.end([reply(), result()]);
      await timeline.at(65 * SECOND);
      await timeline.at(75 * SECOND);
      expect(channel.received()).toEqual(['firing retrying', 'resolved retrying']);
    });

    test('the runs that a storm fails are one alert, under the silence that was made for the storm', async () => {
      const runs = [];
      for (const project of ['a', 'b', 'c']) runs.push(await timeline.run([init(), overloaded()], { project }));
      await timeline.at(MINUTE);
      await createSilence(context.db, { kind: 'retrying', seconds: 600 }, timeline.now);
      for (const run of runs) await run.end([result({ is_error: true, api_error_status: 529 })]);
      expect(await timeline.at(2 * MINUTE)).toMatchObject([{ kind: 'failed', silenced: true, sessionCount: 3 }]);
      expect(channel.received()).toEqual(['firing retrying', 'resolved retrying']);
    });

    test('a run that keeps hanging and waking fires twice, and then resolves only once it has stayed well', async () => {
      await timeline.setRule('stuck', { modelSilenceSeconds: 30 });
      const run = await timeline.run([init()]);
      for (let at = 30 * SECOND; at <= 5 * MINUTE; at += 30 * SECOND) {
        await timeline.at(at);
        await run.write([reply()]);
        await timeline.at(at);
        await timeline.at(at + 15 * SECOND);
      }
      await run.end([result()]);
      expect([await timeline.at(15 * MINUTE - SECOND), await countFiring(context.db)]).toMatchObject([
        [{ clearsAt: new Date(timeline.start + 15 * MINUTE).toISOString() }],
        { firing: 0 },
      ]);
      expect(channel.received()).toEqual(['firing stuck', 'resolved stuck', 'firing stuck']);
      await timeline.at(15 * MINUTE);
      expect(channel.received()).toHaveLength(4);
    });

    test('a stuck run that is killed is not called recovered, and the lost run closes quietly', async () => {
      const chat = await timeline.channel({ type: 'slack' });
      const run = await timeline.run([init()]);
      await timeline.at(6 * MINUTE);
      await run.end([], { signal: 'SIGKILL' });
      await timeline.at(7 * MINUTE);
      await timeline.at(2 * HOUR);
      expect(chat.requests.map(({ body }) => body.text)).toEqual([
        'Stuck: api on build-01',
        '1 alert firing, 1 alert ended',
      ]);
      expect(chat.requests[1].text).toMatch(/Lost: api.*Ended without recovering: Stuck/);
      expect(channel.received()).toEqual(['firing stuck', 'resolved stuck', 'firing lost', 'resolved lost']);
    });

    test('an alert that stands for long counts all its sessions, and lists the latest thousand', async () => {
      await timeline.finishedRun(failure());
      const [{ id }] = await timeline.at(0);
      await context.db.execute(sql`insert into alert_members (alert_id, subject, session_id, sign, since, left_at)
        select ${id}, n, n, '{"code":"offline"}', to_timestamp(n), to_timestamp(n * 3600) from generate_series(1, 1500) as n`);
      const [alert] = await timeline.at(SECOND);
      expect([alert.sessionCount, alert.sessionIds.length, alert.sessionIds.includes('s1')]).toEqual([
        1501,
        1000,
        true,
      ]);
    });

    test('several servers that review at once open one alert', async () => {
      await timeline.finishedRun(failure());
      await Promise.all([1, 2, 3].map(() => reviewAlerts(context.db, serverTimeAt(timeline.now))));
      expect([(await timeline.at(0)).length, channel.received()]).toEqual([1, ['firing failed']]);
    });
  });

  describe('hosts', () => {
    test('an offline host is one alert, in place of its runs being lost, and resolves when it is back', async () => {
      const runs = [await timeline.run([init()]), await timeline.run([init()])];
      for (const run of runs) run.fallSilent();
      expect(await timeline.at(2 * MINUTE - SECOND)).toEqual([]);
      expect(await timeline.at(2 * MINUTE)).toMatchObject([
        { what: 'The host has not been heard for 2 min', sessionIds: ['s1', 's2'] },
      ]);
      await timeline.at(20 * MINUTE);
      for (const run of runs) await run.end([result()]);
      await timeline.at(20 * MINUTE);
      await timeline.at(21 * MINUTE);
      expect(channel.received()).toEqual(['firing host_offline', 'resolved host_offline']);
    });

    test('a stuck run is not called recovered because its host went away', async () => {
      const run = await timeline.run([init()]);
      await timeline.at(6 * MINUTE);
      run.fallSilent();
      for (const minutes of [7, 8, 9, 12, 13]) await timeline.at(minutes * MINUTE);
      expect(channel.received()).toEqual(['firing stuck', 'firing host_offline']);
      await timeline.at(2 * HOUR);
      expect((await timeline.alerts()).map(({ ending }) => ending)).toEqual(['expired', 'expired']);
    });

    test('a watching host that stays away is never called recovered', async () => {
      (await timeline.run([init()], { kind: 'file' })).fallSilent();
      for (const hours of [1, 24, 24.5, 26]) await timeline.at(hours * HOUR);
      expect(await timeline.alerts()).toMatchObject([{ kind: 'host_offline', ending: 'expired' }]);
    });

    test('a run is lost where its host would be called offline only much later', async () => {
      await timeline.setRule('host_offline', { afterSeconds: 7200 });
      (await timeline.run([init()])).fallSilent();
      expect(await timeline.kindsAt(5 * MINUTE)).toEqual(['lost']);
    });

    test('a host with nothing open may go quiet, unless it is always on', async () => {
      await timeline.finishedRun([init(), result()]);
      expect(await timeline.at(HOUR)).toEqual([]);
      await setAlwaysOn(context.db, HOST.id, true);
      expect(await timeline.at(HOUR)).toMatchObject([
        { kind: 'host_offline', summary: 'The host has not been heard for 1 h (build-01)' },
      ]);
    });

    test('a destroyed CI machine is a lost run, and never an offline host', async () => {
      (await timeline.run([init()], { host: hostNamed('pipeline', { ephemeral: true }) })).fallSilent();
      expect([await timeline.kindsAt(4 * MINUTE), await timeline.kindsAt(5 * MINUTE)]).toEqual([[], ['lost']]);
    });

    test('an agent that dies on a host which lives on is a lost run, also after the host goes quiet', async () => {
      (await timeline.run([init()])).fallSilent();
      const other = await timeline.run([init()]);
      await timeline.at(3 * MINUTE);
      await other.end([result()]);
      await timeline.at(10 * MINUTE);
      expect(channel.received()).toEqual(['firing lost']);
    });
  });

  describe('a restart', () => {
    test('neither repeats nor forgets an alert, and its downtime makes no host offline', async () => {
      const runs = [
        await timeline.run([init()]),
        await timeline.run([init(), result()], { takesInput: true, host: hostNamed('other') }),
      ];
      await setAlwaysOn(context.db, HOST.id, true);
      await timeline.at(6 * MINUTE);
      for (const run of runs) run.fallSilent();
      timeline.listeningSince = timeline.start + HOUR;
      await timeline.at(HOUR);
      await timeline.at(HOUR + 20 * SECOND);
      for (const run of runs) run.comeBack();
      expect(await timeline.kindsAt(HOUR + 5 * MINUTE)).toEqual(['stuck']);
      expect(channel.received()).toEqual(['firing stuck']);
    });

    test('calls no host offline whose run ended in the meantime', async () => {
      (await timeline.run([init()])).fallSilent();
      timeline.listeningSince = timeline.start + MINUTE;
      expect([await timeline.kindsAt(4 * MINUTE), await timeline.kindsAt(7 * MINUTE)]).toEqual([[], ['lost']]);
    });

    test('keeps an offline host’s alert open', async () => {
      await timeline.finishedRun([init(), result()]);
      await setAlwaysOn(context.db, HOST.id, true);
      await timeline.at(2 * MINUTE);
      timeline.listeningSince = timeline.start + HOUR;
      for (const seconds of [0, 30, 300]) await timeline.at(HOUR + seconds * SECOND);
      expect(channel.received()).toEqual(['firing host_offline']);
    });
  });

  describe('who is notified', () => {
    test('a channel gets only its projects, kinds and severities', async () => {
      const channels = [{ projects: ['a'] }, { kinds: ['lost'] }, { minSeverity: 'critical' }];
      for (const [index, routing] of channels.entries()) channels[index] = await timeline.channel(routing);
      await timeline.setRule('failed', { severity: 'critical' }, 'c');
      await timeline.finishedRun(failure(), { project: 'a' });
      await timeline.finishedRun([init()], { project: 'b' });
      await timeline.finishedRun(failure(), { project: 'c' });
      await timeline.at(0);
      expect(channels.map(({ requests }) => requests.flatMap(({ body }) => body.data.projects))).toEqual([
        ['a'],
        ['b'],
        ['c'],
      ]);
    });

    test('a project’s channel is notified when that project joins a storm', async () => {
      const own = await timeline.channel({ projects: ['late'] });
      await timeline.run([init(), overloaded()], { project: 'early' });
      await timeline.at(MINUTE);
      await timeline.run([init(), overloaded()], { project: 'late' });
      await timeline.at(2 * MINUTE);
      expect([channel.received(), own.received()]).toEqual([['firing retrying'], ['firing retrying']]);
      expect(own.requests[0].body.data.projects).toEqual(['late']);
    });

    test('an acknowledged alert fires again when it becomes worse than the person saw', async () => {
      await timeline.finishedRun(failure());
      const [{ id }] = await timeline.at(0);
      await setAcknowledged(context.db, id, true, timeline.now);
      const states = [];
      for (const [index, severity] of ['info', 'warning', 'critical', 'critical'].entries()) {
        await timeline.setRule('failed', { severity });
        states.push((await timeline.at((index + 1) * SECOND))[0].state);
      }
      expect(states).toEqual(['acknowledged', 'acknowledged', 'firing', 'firing']);
      expect(channel.requests.map(({ body }) => `${body.reason} ${body.data.severity}`)).toEqual([
        'new warning',
        'update critical',
      ]);
    });

    test('an ignored alert is escalated and repeated as `alert.firing`, until it is acknowledged', async () => {
      const lead = await timeline.channel({ type: 'slack', escalateAfterSeconds: 900, remindAfterSeconds: 3600 });
      await timeline.run([init()]);
      const [{ id }] = await timeline.at(6 * MINUTE);
      await timeline.at(21 * MINUTE - SECOND);
      expect(lead.requests).toEqual([]);
      for (const minutes of [21, 81, 246]) await timeline.at(minutes * MINUTE);
      await setAcknowledged(context.db, id, true, timeline.now);
      await timeline.at(12 * HOUR);
      expect(lead.requests.map(({ body }) => body.text.split(':')[0])).toEqual([
        'Stuck',
        'Still firing',
        'Still firing',
      ]);
      expect(channel.requests.map(({ body }) => [body.type, body.reason, body.data.id])).toEqual([
        ['alert.firing', 'new', id],
        ['alert.firing', 'reminder', id],
      ]);
      expect(new Set(channel.requests.map(({ headers }) => headers['webhook-id'])).size).toBe(2);
    });

    test('a silence holds an alert back until it ends', async () => {
      await createSilence(context.db, { project: 'a', host: 'build-01', kind: 'failed', seconds: 600 }, timeline.now);
      await timeline.finishedRun(failure(), { project: 'a' });
      await timeline.finishedRun([init()], { project: 'b', host: hostNamed('other') });
      await timeline.at(10 * MINUTE - SECOND);
      expect([channel.received(), await countFiring(context.db)]).toEqual([['firing lost'], { firing: 1 }]);
      await timeline.at(10 * MINUTE);
      expect(channel.received()).toEqual(['firing lost', 'firing failed']);
    });

    test('a problem that passes, or is acknowledged, within a channel’s wait is never sent', async () => {
      const waiting = await timeline.channel({ groupWaitSeconds: 30 });
      const run = await timeline.run([init()]);
      await timeline.at(6 * MINUTE);
      await timeline.finishedRun(failure());
      await run.end([result()]);
      const [failed] = await timeline.at(6 * MINUTE + SECOND);
      await setAcknowledged(context.db, failed.id, true, timeline.now);
      await timeline.at(6 * MINUTE + 2 * SECOND);
      expect(await timeline.at(7 * MINUTE)).toMatchObject([{ state: 'acknowledged' }]);
      expect(waiting.received()).toEqual([]);
    });
  });
});
