import { describe, expect, test } from 'vitest';
import { outboxActionsFor } from '@/lib/channels/outbox-actions';
import { around, rulesWith } from '../../support/decisions';
import { HOUR, MINUTE, SECOND, T0 } from '../../support/feed';

const ROUTE = {
  id: 'chat',
  type: 'slack',
  enabled: true,
  projects: [],
  kinds: [],
  minSeverity: 'warning',
  groupWaitSeconds: 30,
  remindAfterSeconds: 4 * 3600,
  escalateAfterSeconds: 0,
};
const ALERT = {
  id: 'alert',
  kind: 'failed',
  acknowledgedAt: null,
  unacknowledgedSince: T0,
  resolvedAt: null,
  ending: null,
};
const member = (fields) => ({
  project: 'api',
  host: 'build-01',
  evidence: { reason: { code: 'max_turns' } },
  leftAt: null,
  ...fields,
});
const ACKNOWLEDGED = { acknowledgedAt: T0, unacknowledgedSince: null };
const CRITICAL = rulesWith({ failed: { severity: 'critical' } });

/** What is done for one channel, as in "send new at 30 s". `announcement` is its earlier delivery of the alert. */
function actionsAt(
  elapsed,
  { alert, members = [member()], route, announcement, silences = [], rulesOf = rulesWith() },
) {
  const announcements = announcement ? [{ id: 'delivery', channelId: ROUTE.id, reason: 'new', ...announcement }] : [];
  const audience = {
    routes: [{ ...ROUTE, ...route }],
    silences,
    rulesOf,
    names: { current: (name) => (name === 'former' ? 'api' : name) },
    now: T0 + elapsed,
  };
  return outboxActionsFor({ alert: { ...ALERT, ...alert }, members }, announcements, audience).map(
    ({ verb, type, reason, dueAt }) =>
      verb === 'send' ? `send ${reason ?? type} at ${(dueAt - T0) / SECOND} s` : verb,
  );
}

describe('a new alert', () => {
  const SENT = ['send new at 30 s'];

  test.each([
    [{}, SENT],
    [{ groupWaitSeconds: 0 }, ['send new at 0 s']],
    [{ enabled: false }, []],
    [{ projects: ['web', 'api'] }, SENT],
    [{ projects: ['web'] }, []],
    [{ kinds: ['failed'] }, SENT],
    [{ kinds: ['lost'] }, []],
    [{ minSeverity: 'critical' }, []],
  ])('for a channel with %j gives %j', (route, actions) => {
    expect(actionsAt(0, { route })).toEqual(actions);
  });

  test.each([
    [{ project: 'api' }, []],
    [{ host: 'build-01' }, []],
    [{ kind: 'failed', project: 'api' }, []],
    [{ kind: 'lost', project: 'api' }, SENT],
    [{ project: 'api', host: 'other' }, SENT],
  ])('under a silence of %j gives %j', (silence, actions) => {
    expect(actionsAt(0, { silences: [silence] })).toEqual(actions);
  });

  test('is as severe, for a channel, as the worst of the members that the channel may see', () => {
    const rulesOf = rulesWith({ failed: { severity: 'critical' } }, 'web');
    const members = [member(), member({ project: 'web' })];
    const forProjects = (projects) => actionsAt(0, { members, rulesOf, route: { projects, minSeverity: 'critical' } });
    expect([forProjects([]), forProjects(['api'])]).toEqual([SENT, []]);
  });

  test.each([
    [{ code: 'api_error', httpStatus: 529 }, []],
    [{ code: 'api_error', error: 'connection_failed' }, []],
    [{ code: 'api_error', httpStatus: 400 }, SENT],
    [{ code: 'max_turns' }, SENT],
  ])('for a run that failed with %j, under a silence of retries, gives %j', (reason, actions) => {
    expect(actionsAt(0, { members: [member({ evidence: { reason } })], silences: [{ kind: 'retrying' }] })).toEqual(
      actions,
    );
  });

  test('reaches an escalation channel only once it has gone unacknowledged for that long', () => {
    const waiting = { alert: { unacknowledgedSince: T0 + MINUTE }, route: { escalateAfterSeconds: 600 } };
    expect(around(11 * MINUTE, (elapsed) => actionsAt(elapsed, waiting))).toEqual([[], ['send new at 690 s']]);
  });

  test('that is already acknowledged is not sent', () => {
    expect(actionsAt(0, { alert: ACKNOWLEDGED })).toEqual([]);
  });
});

describe('a message that waits in the outbox', () => {
  const announcement = { state: 'pending', attempts: 0, dueAt: T0 + 30 * SECOND };

  test('is not queued a second time', () => {
    expect(around(30 * SECOND, (elapsed) => actionsAt(elapsed, { announcement }))).toEqual([[], []]);
  });

  test('is withdrawn if the problem passes before the message is due', () => {
    const passed = { announcement, members: [member({ leftAt: T0 })] };
    expect(around(30 * SECOND, (elapsed) => actionsAt(elapsed, passed))).toEqual([['withdraw'], []]);
  });

  test.each([
    ['an acknowledgement', { alert: ACKNOWLEDGED }],
    ['a silence', { silences: [{ project: 'api' }] }],
    [
      'a silence of the channel’s own project',
      { silences: [{ project: 'api' }], route: { projects: ['api'] }, members: [member(), member({ project: 'web' })] },
    ],
  ])('is stopped by %s, even when it is due or is being retried', (_what, situation) => {
    const after = (attempts) => actionsAt(60 * SECOND, { ...situation, announcement: { ...announcement, attempts } });
    expect([after(0), after(1)]).toEqual([['withdraw'], ['cancel']]);
  });

  test('is still retried after the problem has passed, unless it is only a reminder', () => {
    const retried = (reason) =>
      actionsAt(MINUTE, { members: [member({ leftAt: T0 })], announcement: { ...announcement, attempts: 1, reason } });
    expect([retried('new'), retried('reminder')]).toEqual([[], ['cancel']]);
  });

  test('is queued again once the acknowledgement or silence that cancelled it is gone', () => {
    expect(actionsAt(0, { announcement: { state: 'cancelled', attempts: 1 } })).toEqual(['send new at 30 s']);
  });
});

describe('an alert that a channel has been sent', () => {
  const sent = (elapsed, { announcement, route, ...situation } = {}) =>
    actionsAt(elapsed, {
      route: { groupWaitSeconds: 0, ...route },
      announcement: { state: 'sent', attemptedAt: T0, projects: ['api'], severity: 'critical', ...announcement },
      ...situation,
    });

  test.each(['sent', 'failed'])('is sent again four hours after a message that was %s, if it is critical', (state) => {
    const critical = { rulesOf: CRITICAL, announcement: { state } };
    expect(around(4 * HOUR, (elapsed) => sent(elapsed, critical))).toEqual([[], ['send reminder at 14400 s']]);
  });

  test.each([
    ['it is only a warning', { rulesOf: rulesWith() }],
    ['it is acknowledged', { alert: ACKNOWLEDGED }],
    ['it is silenced', { silences: [{ kind: 'failed' }] }],
    ['it is clearing', { members: [member({ leftAt: T0 })] }],
    ['the channel has no reminders', { route: { remindAfterSeconds: 0 } }],
  ])('gets no reminder if %s', (_what, situation) => {
    expect(sent(5 * HOUR, { rulesOf: CRITICAL, ...situation })).toEqual([]);
  });

  test('is sent again at once when it becomes more severe', () => {
    expect(sent(SECOND, { rulesOf: CRITICAL, announcement: { severity: 'warning' } })).toEqual(['send update at 1 s']);
  });

  test('is sent again for a new project, five minutes after the last message', () => {
    const members = [member(), member({ project: 'web' })];
    expect(around(5 * MINUTE, (elapsed) => sent(elapsed, { members }))).toEqual([[], ['send update at 300 s']]);
  });

  test('is not sent again for another session of a project, or for a project’s new name', () => {
    expect(sent(HOUR, { members: [member(), member()], announcement: { projects: ['former'] } })).toEqual([]);
  });
});

describe('an alert that has ended', () => {
  const RESOLVED = ['send resolved at 60 s'];
  const ended = (alert, route, announcement = { state: 'sent', attempts: 1 }) =>
    actionsAt(60 * SECOND, {
      alert: { resolvedAt: T0, ...alert },
      members: [member({ leftAt: T0 })],
      route,
      announcement,
    });

  test.each([
    ['failed', 'recovered', RESOLVED],
    ['failed', 'expired', []],
    ['rate_limited', 'expired', RESOLVED],
    ['stuck', 'superseded', RESOLVED],
    ['quota', 'superseded', []],
    ['stuck', 'switched_off', []],
  ])('%s that is %s gives people %j, and a webhook is always notified', (kind, ending, actions) => {
    expect([ended({ kind, ending }), ended({ kind, ending }, { type: 'webhook' })]).toEqual([actions, RESOLVED]);
  });

  test('is queued for a channel that is switched off only if its service keeps the alert’s state', () => {
    expect(['slack', 'pagerduty'].map((type) => ended({ ending: 'recovered' }, { type, enabled: false }))).toEqual([
      [],
      RESOLVED,
    ]);
  });

  test('after a cancelled attempt is sent only to a receiver that tracks alerts, which may have got it', () => {
    const cancelled = { state: 'cancelled', attempts: 1 };
    expect(['slack', 'pagerduty'].map((type) => ended({ ending: 'recovered' }, { type }, cancelled))).toEqual([
      [],
      RESOLVED,
    ]);
  });

  test.each([null, { state: 'failed', attempts: 1 }])('is not sent where its announcement is %j', (announcement) => {
    expect(ended({ ending: 'recovered' }, { type: 'webhook' }, announcement)).toEqual([]);
  });
});
