import { beforeEach, describe, expect, test } from 'vitest';
import { advance } from '@/lib/alerts/lifecycle/advance';
import { around, rulesWith } from '../../../support/decisions';
import { HOUR, MINUTE, SECOND, T0 } from '../../../support/feed';

const condition = (kind, subject, fields) => ({
  kind,
  cause: 'cause',
  severity: 'warning',
  evidence: { code: kind },
  since: T0,
  subject,
  sessionId: subject,
  project: 'api',
  host: 'build-01',
  ...fields,
});

let incidents;
beforeEach(() => {
  incidents = [];
});

/** One review with these conditions. Returns every alert so far, as in "stuck s1 s2: open". */
function review(elapsed, conditions = [], { statuses = {}, muted = {}, rules } = {}) {
  const [open, ended] = [true, false].map((isOpen) =>
    incidents.filter(({ alert }) => (alert.ending === null) === isOpen),
  );
  const advanced = advance(open, {
    conditions,
    recovered: ended.filter(({ alert }) => alert.ending === 'recovered'),
    statuses: new Map(Object.entries(statuses)),
    muted: new Map(Object.entries(muted)),
    rulesOf: rulesWith(rules),
    now: T0 + elapsed,
  });
  incidents = [...ended, ...advanced];
  return incidents.map(
    ({ alert, members }) =>
      `${alert.kind} ${members.map(({ subject }) => subject).join(' ')}: ${alert.ending ?? 'open'}`,
  );
}

describe('opening', () => {
  test('a condition opens an alert when it is due', () => {
    const retrying = condition('retrying', 's1', { dueAt: T0 + MINUTE });
    expect(around(MINUTE, (elapsed) => review(elapsed, [retrying]))).toEqual([[], ['retrying s1: open']]);
  });

  test('a muted condition opens none', () => {
    expect(review(0, [condition('stuck', 's1', { isMuted: true })])).toEqual([]);
  });

  test('conditions share an alert only if their kind and cause are the same, and it dates from the earliest', () => {
    const first = condition('failed', 's1');
    review(0, [first]);
    const later = [
      condition('failed', 's2', { since: T0 - HOUR }),
      condition('failed', 's3', { cause: 'other' }),
      condition('lost', 's4'),
    ];
    expect(review(HOUR, [first, ...later])).toEqual(['failed s1 s2: open', 'failed s3: open', 'lost s4: open']);
    expect(incidents[0].alert).toMatchObject({ since: T0 - HOUR, firedAt: T0 });
  });

  test('runs that hang within a minute share an alert, and one that hangs later gets its own', () => {
    const hung = ['s1', 's2', 's3'].map((id) => condition('stuck', id));
    review(0, hung.slice(0, 1));
    review(MINUTE, hung.slice(0, 2));
    expect(review(MINUTE + SECOND, hung)).toEqual(['stuck s1 s2: open', 'stuck s3: open']);
  });

  test('a hang never disappears into an alert that was acknowledged', () => {
    const hung = ['s1', 's2'].map((id) => condition('stuck', id));
    review(0, hung.slice(0, 1));
    incidents[0].alert.acknowledgedAt = T0;
    expect(review(30 * SECOND, hung)).toEqual(['stuck s1: open', 'stuck s2: open']);
  });

  test('an acknowledged alert takes in more of the projects that it had, and a new project gets an alert of its own', () => {
    const refused = [
      condition('retrying', 's1'),
      condition('retrying', 's2', { project: 'web' }),
      condition('retrying', 's3'),
    ];
    review(0, refused.slice(0, 1));
    incidents[0].alert.acknowledgedAt = T0;
    review(SECOND, refused.slice(0, 2));
    expect(review(MINUTE, refused)).toEqual(['retrying s1 s3: open', 'retrying s2: open']);
  });

  test('an offline host’s alert takes in that host’s sessions at any time, and no other host’s', () => {
    const silent = [
      condition('host_offline', 's1'),
      condition('host_offline', 's2'),
      condition('host_offline', 's3', { host: 'other' }),
    ];
    review(0, silent.slice(0, 1));
    expect(review(HOUR, silent)).toEqual(['host_offline s1 s2: open', 'host_offline s3: open']);
  });
});

describe('ending', () => {
  test('an alert recovers ten seconds after its last condition has gone', () => {
    review(0, [condition('looping', 's1'), condition('looping', 's2')]);
    review(MINUTE, [condition('looping', 's2')]);
    review(2 * MINUTE);
    expect(around(2 * MINUTE + 10 * SECOND, review)).toEqual([['looping s1 s2: open'], ['looping s1 s2: recovered']]);
  });

  test('a condition that returns within those seconds stays in its alert, even if it is not due', () => {
    review(0, [condition('retrying', 's1')]);
    review(SECOND);
    const again = [condition('retrying', 's1', { dueAt: T0 + HOUR })];
    review(10 * SECOND, again);
    expect(review(MINUTE, again)).toEqual(['retrying s1: open']);
  });

  test.each([
    ['stuck', 's1', 10 * MINUTE],
    ['stuck', 's2', 10 * SECOND],
    ['unhealthy', 's2', 10 * MINUTE],
  ])('after %s has recovered in s1, a new alert in %s recovers after %i ms', (kind, subject, wait) => {
    review(0, [condition(kind, 's1')]);
    for (const seconds of [1, 11]) review(seconds * SECOND);
    review(MINUTE, [condition(kind, subject)]);
    review(2 * MINUTE);
    expect(around(2 * MINUTE + wait, (elapsed) => review(elapsed)[1])).toEqual([
      `${kind} ${subject}: open`,
      `${kind} ${subject}: recovered`,
    ]);
  });

  test('an alert whose problem has gone says when it will resolve, until the problem returns', () => {
    const clearsAt = (elapsed, conditions) => review(elapsed, conditions) && incidents[0].alert.clearsAt;
    const hung = [condition('stuck', 's1')];
    expect([clearsAt(0, hung), clearsAt(SECOND), clearsAt(2 * SECOND, hung)]).toEqual([null, T0 + 11 * SECOND, null]);
  });

  test('a condition that runs out has expired, and not recovered', () => {
    review(0, [condition('failed', 's1', { until: T0 + HOUR })]);
    expect(review(HOUR)).toEqual(['failed s1: expired']);
  });

  test('a rule that is switched off ends its alert at once', () => {
    review(0, [condition('failed', 's1')]);
    expect(review(SECOND, [], { rules: { failed: { enabled: false } } })).toEqual(['failed s1: switched_off']);
  });

  test.each(['interrupted', 'failed', 'lost'])('a stuck run that ends as %s has not recovered', (status) => {
    review(0, [condition('stuck', 's1')]);
    expect(review(SECOND, [], { statuses: { s1: status } })).toEqual(['stuck s1: superseded']);
  });

  test('retries that turn into a hang have not recovered', () => {
    review(0, [condition('retrying', 's1', { cause: 'api' })]);
    expect(review(SECOND, [condition('stuck', 's1')])).toEqual(['retrying s1: superseded', 'stuck s1: open']);
  });

  test('a failed session that is resumed and fails again is one alert', () => {
    review(0, [condition('failed', 's1')]);
    for (const seconds of [1, 60]) review(seconds * SECOND, [], { statuses: { s1: 'running' } });
    expect(review(2 * MINUTE, [condition('failed', 's1')])).toEqual(['failed s1: open']);
  });

  test('a session on a silent host stays in its alert until the wait for it is over', () => {
    review(0, [condition('stuck', 's1')]);
    const whileSilent = (elapsed) => review(elapsed, [], { muted: { s1: T0 + HOUR } });
    whileSilent(MINUTE);
    expect(around(HOUR, whileSilent)).toEqual([['stuck s1: open'], ['stuck s1: expired']]);
  });
});
