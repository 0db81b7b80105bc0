import { describe, expect, test } from 'vitest';
import { outboxActionsFor } from '@/lib/channels/routing';
import { around, rulesWith } from '../../support/decisions';
import { SECOND, T0 } from '../../support/feed';

const ROUTE = {
  id: 'chat',
  type: 'slack',
  enabled: true,
  projects: [],
  kinds: [],
  minSeverity: 'warning',
  groupWaitSeconds: 30,
};
const ALERT = { id: 'alert', kind: 'failed', silenced: false, acknowledgedAt: null, resolvedAt: null, ending: null };
const member = (fields) => ({ project: 'api', host: 'build-01', leftAt: null, ...fields });

/** What is done for one channel, as in "send firing at 30 s". `announcement` is its earlier delivery of the alert. */
function actionsAt(
  elapsed,
  { alert, members = [member()], route, announcement, silences = [], rulesOf = rulesWith() },
) {
  const announcements = announcement ? [{ id: 'delivery', channelId: ROUTE.id, ...announcement }] : [];
  const audience = { routes: [{ ...ROUTE, ...route }], silences, rulesOf, now: T0 + elapsed };
  return outboxActionsFor({ alert: { ...ALERT, ...alert }, members }, announcements, audience).map(
    ({ verb, type, dueAt }) => (verb === 'send' ? `send ${type} at ${(dueAt - T0) / SECOND} s` : verb),
  );
}

describe('a new alert', () => {
  const SENT = ['send firing at 30 s'];

  test.each([
    [{}, SENT],
    [{ groupWaitSeconds: 0 }, ['send firing at 0 s']],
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

  test('that is already acknowledged is not sent', () => {
    expect(actionsAt(0, { alert: { acknowledgedAt: T0 } })).toEqual([]);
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

  test('is withdrawn on an acknowledgement, even when it is due, but not once it has been tried', () => {
    const after = (attempts) =>
      actionsAt(60 * SECOND, { alert: { acknowledgedAt: T0 }, announcement: { ...announcement, attempts } });
    expect([after(0), after(1)]).toEqual([['withdraw'], []]);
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

  test.each([null, { state: 'failed', attempts: 1 }])('is not sent where its announcement is %j', (announcement) => {
    expect(ended({ ending: 'recovered' }, { type: 'webhook' }, announcement)).toEqual([]);
  });
});
