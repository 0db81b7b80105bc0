// Timelines for the pure decisions, with no database. Every time is given as the time elapsed since T0.
import { conditionsOf } from '@/lib/alerts/conditions/of-session';
import { rulesFrom, settingOf } from '@/lib/alerts/config';
import { ruleOf } from '@/lib/alerts/rules';
import { endsWithProcess } from '@/lib/events/capabilities';
import { rebuild } from '@/lib/events/extend';
import { EMPTY_TIMELINE } from '@/lib/events/timeline-end';
import { unpack } from '@/lib/pipeline/ingest/unpack';
import { changesOf } from '@/lib/sessions/fold/changes';
import { currentSourceId, NEW_STATE } from '@/lib/sessions/fold/state';
import { deriveStatus } from '@/lib/sessions/status/derive';
import { describeActivity, describeReason } from '@/lib/sessions/status/describe';
import { Settings, TEAM } from '@/lib/settings/settings';
import { fileOf, HOST, MINUTE, newReader, SECOND, sourceOf, T0 } from './feed';
import { nextUuid } from './ids';
import { ndjson } from './recordings';

/** Does sliced work with no pauses. */
export function atOnce(work) {
  for (let step = work.next(); ; step = work.next()) if (step.done) return step.value;
}

/** What `read` gives a second before the moment, and at the moment. */
export const around = (elapsed, read) => [read(elapsed - SECOND), read(elapsed)];

/** The rules' settings with some changed, as in `{ stuck: { graceSeconds: 0 } }`. */
export const rulesWith = (changes = {}, project = TEAM) =>
  rulesFrom(new Settings(Object.entries(changes).map(([kind, value]) => ({ name: settingOf(kind), project, value }))));

/** One session, from the CLI's messages to its status and conditions. Its agent is heard until it falls silent. */
export class FoldedSession {
  listeningSince = 0;
  silentSince;
  /** Maps an observer's id to when it was last heard. The others are heard all the time. */
  silentObservers = new Map();
  sources = new Map();
  received = [];
  conditions = [];

  constructor({ id = 's1', rules } = {}) {
    Object.assign(this, { id, configs: rulesWith(rules)(null) });
  }

  /** Delivers part of a source, as an agent's batch would. */
  deliver(part, elapsed = 0) {
    const { sources, received } = unpack([{ sentAt: T0 + elapsed, host: HOST, parts: [part] }], T0 + elapsed);
    this.sources.set(part.source.id, sources[0]);
    this.received.push(...received.filter(({ sessionId }) => sessionId === this.id));
    if (this.received.length === 0) return this;
    const events = this.received.map(({ event }) => event);
    ({ state: this.state, waits: this.waits } = atOnce(
      changesOf(this.id, NEW_STATE, atOnce(rebuild(EMPTY_TIMELINE, [], events))),
    ));
    this.evaluate(T0 + elapsed);
    return this;
  }

  /** Opens a source that is still being written. */
  open(fields) {
    const reader = newReader();
    const source = sourceOf({ kind: 'child', history: false, ended: false, ...fields });
    const send = (events, elapsed, more) => this.deliver({ source: { ...source, ...more }, events }, elapsed);
    const noted = (meta, elapsed) => reader.insert({ meta }, nextUuid(), T0 + elapsed);
    return {
      write: (messages, elapsed = 0) => send(reader.push(Buffer.from(ndjson(messages)), T0 + elapsed), elapsed),
      note: (meta, elapsed) => send(noted(meta, elapsed), elapsed),
      end: (exit, elapsed = 0) =>
        send([...noted({ kind: 'exit', ...exit }, elapsed), ...reader.end(T0 + elapsed)], elapsed, { ended: true }),
    };
  }

  evaluate(now) {
    const { id, state, configs, listeningSince } = this;
    const row = this.sources.get(currentSourceId(state)) ?? [...this.sources.values()][0];
    const heardAt = this.silentSince === undefined ? now : T0 + this.silentSince;
    const source = {
      ended: row.ended,
      awaitsInput: row.takesInput,
      endsWithProcess: endsWithProcess(row),
      heardAt,
      currentAt: heardAt,
      observersHeardAt: new Map([...this.silentObservers].map(([id, elapsed]) => [id, T0 + elapsed])),
    };
    this.derived = deriveStatus(state, source, { now, listeningSince, limits: configs.stuck });
    const input = { id, hostId: HOST.id, state, source, derived: this.derived, now };
    this.conditions = conditionsOf(input, configs, this.conditions);
  }

  /** As on the server, time alone causes an evaluation only once `reviewAt` has come, so a wrong one fails the test. */
  moveTo(elapsed) {
    if (this.derived.reviewAt <= T0 + elapsed) this.evaluate(T0 + elapsed);
    return T0 + elapsed;
  }

  contentOf = (key) => this.received.find(({ event }) => event.key === key)?.content;

  at = (elapsed) => {
    const now = this.moveTo(elapsed);
    const { status, live, reason, activity, detailKey } = this.derived;
    return {
      status,
      live,
      reason: reason ? describeReason(reason, now, this.contentOf(detailKey)) : null,
      activity: activity ? describeActivity(activity, now, this.contentOf(detailKey)) : null,
    };
  };

  statusAt = (elapsed) => this.at(elapsed).status;

  /** The conditions that are due and have not ended, each with the sentence that its rule gives. */
  conditionsAt = (elapsed) => {
    const now = this.moveTo(elapsed);
    return this.conditions
      .filter(({ dueAt, until }) => (dueAt ?? now) <= now && (until ?? Infinity) > now)
      .map((condition) => {
        const { kind, evidence, since, eventKey } = condition;
        return {
          ...condition,
          what: ruleOf(kind).describe(evidence, { since, now, detail: this.contentOf(eventKey) }),
        };
      });
  };

  kindsAt = (elapsed) => this.conditionsAt(elapsed).map(({ kind }) => kind);
}

/** A session whose one source has written these messages at T0, and can go on. */
export function runOf(messages, { rules, ...source } = {}) {
  const session = new FoldedSession({ rules });
  Object.assign(session, session.open(source));
  return session.write(messages);
}

/** A session as `import` would send it from these finished files. */
export function importOf(files, id) {
  const session = new FoldedSession({ id });
  for (const [index, messages] of files.entries()) {
    const part = fileOf(messages, { readAt: T0 - MINUTE + index * SECOND });
    if (part.events.some(({ sessionId }) => sessionId === session.id)) session.deliver(part);
  }
  return session;
}
