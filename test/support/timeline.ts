// A fleet and its server on one clock, which moves only when a test says so.
import { reviewProjects } from '@/lib/alerts/conditions/of-projects';
import { patchRule } from '@/lib/alerts/config-store';
import { channelsWithWork, sendNext } from '@/lib/channels/outbox';
import { createChannel } from '@/lib/channels/store';
import { reviewDueJobs } from '@/lib/jobs/store/review';
import { reviewAlerts } from '@/lib/pipeline/stages/alerts';
import { reviewDueSessions } from '@/lib/pipeline/stages/status';
import { listAlerts } from '@/lib/views/alerts/list';
import { HOST, liveSource, PUBLIC_URL, readContextAt, serverTimeAt, T0 } from './feed';
import { KEYS } from './keys';
import { inSession } from './messages';
import { startEndpoint } from './receiver';

export const hostNamed = (name, fields) => ({ ...HOST, id: `id-${name}`, name, ...fields });

export class Timeline {
  listeningSince = 0;
  heard = new Set();
  count = 0;

  constructor(db, start = T0) {
    Object.assign(this, { db, start, now: start });
    this.sender = { publicUrl: PUBLIC_URL, allowsPrivate: true, keys: KEYS, now: () => this.now };
  }

  get readContext() {
    return readContextAt(this.now);
  }

  /** A run that writes these messages now, under a session id of its own unless it is given one. */
  async run(messages, { id = `s${++this.count}`, ...fields } = {}) {
    const source = liveSource(this.db, fields);
    const run = {
      id,
      write: (more) => source.write(inSession(id, more), this.now),
      fallSilent: () => this.heard.delete(source),
      comeBack: () => this.heard.add(source),
      end: async (more = [], exit = undefined) => {
        await run.write(more);
        run.fallSilent();
        await source.end(this.now, exit);
      },
    };
    run.comeBack();
    await run.write(messages);
    return run;
  }

  async finishedRun(messages, fields) {
    const run = await this.run([], fields);
    await run.end(messages);
    return run;
  }

  /** Moves the clock, sends the agents' heartbeats, and does one round of the server's work. Returns the alerts that are open. */
  async at(elapsed) {
    this.now = this.start + elapsed;
    for (const source of this.heard) await source.beat(this.now);
    const time = serverTimeAt(this.now, this.listeningSince);
    await reviewDueSessions(this.db, time);
    await reviewDueJobs(this.db, time);
    await reviewProjects(this.db, this.now);
    await reviewAlerts(this.db, time);
    for (const id of await channelsWithWork(this.db, this.now)) while (await sendNext(this.db, id, this.sender));
    return this.alerts({ state: ['firing', 'acknowledged'] });
  }

  async kindsAt(elapsed) {
    return (await this.at(elapsed)).map(({ kind }) => kind).sort();
  }

  async alerts(filter) {
    return (await listAlerts(this.db, { limit: 200, ...filter }, this.readContext)).items;
  }

  setRule(kind, fields, project = '') {
    return patchRule(this.db, kind, project, fields, this.now);
  }

  /** A channel to a local server. `received` lists what a webhook has been sent, as in "firing stuck". */
  async channel({ type = 'webhook', answers = [], ...fields } = {}) {
    const { url, requests } = await startEndpoint(...answers);
    const { id } = await createChannel(this.db, { name: type, type, url, groupWaitSeconds: 0, ...fields }, this.sender);
    return {
      id,
      url,
      requests,
      received: () => requests.map(({ body }) => `${body.type.slice('alert.'.length)} ${body.data.kind}`),
    };
  }
}
