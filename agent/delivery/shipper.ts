import { plural } from '@/lib/base/format';
import type { Part, SourceReport } from '@/lib/wire/batch';
import type { WireEvent } from '@/lib/wire/event';
import { HEARTBEAT_MS } from '@/lib/wire/limits';
import { messageOf, warn, warnOnce } from '../errors';
import { Backlog } from './backlog';
import { delayAfter, mayPass, pause } from './backoff';
import { type Client, sayIfSetAside } from './client';
import { drain, isAbandoned } from './drain';
import { roughSize, withoutContent } from './parts';
import type { Spool } from './spool';

const GATHER_MS = 50;

/** While nothing can be delivered, fewer and larger files use the spool better. */
const GATHER_IN_OUTAGE_MS = 1000;
const PART_BYTES = 2 ** 20;

/** Past this much waiting for the disk the output is slowed, and if the disk has hung, content is dropped instead. */
const QUEUE_BYTES = 4 * PART_BYTES;
const DISK_HUNG_AFTER_MS = 1000;

/** Carries one live source's events through the spool to the server, in the background. It never throws. */
export class Shipper {
  private readonly backlog: Backlog;
  private gathered: WireEvent[] = [];
  private gatherTimer?: NodeJS.Timeout;
  private spooling: Promise<void> = Promise.resolve();
  private gatheredBytes = 0;
  private queuedBytes = 0;
  private diskMovedAt = 0;
  private isClosing = false;
  private failure?: unknown;
  private nap = new AbortController();
  private readonly giveUp = new AbortController();
  private patience?: NodeJS.Timeout;
  private readonly say = warnOnce();
  private readonly delivering: Promise<void>;

  constructor(
    private readonly client: Client,
    private readonly spool: Spool | undefined,
    private readonly describe: () => Omit<SourceReport, 'ended' | 'currentAt'>,
  ) {
    this.backlog = new Backlog(spool);
    this.delivering = this.deliver();
  }

  add(events: WireEvent[]): void {
    for (const event of this.isDiskHung ? events.map(withoutContent) : events) {
      this.gathered.push(event);
      this.gatheredBytes += roughSize(event);
      if (this.gatheredBytes >= PART_BYTES) this.spoolGathered(false);
    }
    if (this.gathered.length === 0) return;
    this.gatherTimer ??= setTimeout(() => this.spoolGathered(false), this.failure ? GATHER_IN_OUTAGE_MS : GATHER_MS);
  }

  catchUp(): Promise<void> | undefined {
    if (this.queuedBytes <= QUEUE_BYTES || this.isDiskHung) return undefined;
    return Promise.race([this.spooling, pause(DISK_HUNG_AFTER_MS)]);
  }

  /** Ends the source and delivers the rest, for as long as the server answers within `patienceMs`. */
  async close(patienceMs: number): Promise<void> {
    this.spoolGathered(true);
    await this.spooling;
    this.isClosing = true;
    this.patience = setTimeout(() => this.abandon(), patienceMs);
    this.nap.abort();
    await this.delivering;
    if (this.backlog.isEmpty) await this.deliverLeftovers(patienceMs);
    else await this.leaveRest();
    clearTimeout(this.patience);
  }

  /** Makes `close` stop waiting for the server. */
  abandon(): void {
    this.giveUp.abort();
    this.nap.abort();
  }

  private get isDiskHung(): boolean {
    return this.queuedBytes > QUEUE_BYTES && Date.now() - this.diskMovedAt >= DISK_HUNG_AFTER_MS;
  }

  private report(ended: boolean): SourceReport {
    return { ...this.describe(), ended, currentAt: Date.now(), droppedEvents: this.backlog.dropped };
  }

  private spoolGathered(ended: boolean): void {
    const part: Part = { source: this.report(ended), events: this.gathered };
    const bytes = this.gatheredBytes;
    this.gathered = [];
    this.gatheredBytes = 0;
    clearTimeout(this.gatherTimer);
    this.gatherTimer = undefined;
    if (this.queuedBytes === 0) this.diskMovedAt = Date.now();
    this.queuedBytes += bytes;
    this.spooling = this.spooling.then(async () => {
      await this.backlog.add(part);
      this.queuedBytes -= bytes;
      this.diskMovedAt = Date.now();
      if (!this.failure) this.nap.abort();
    });
  }

  private readonly send = async (parts: Part[]): Promise<void> => {
    sayIfSetAside(await this.client.send(parts, this.giveUp.signal), this.say);
    this.patience?.refresh();
  };

  private async rest(ms: number): Promise<void> {
    this.nap = new AbortController();
    if (!this.giveUp.signal.aborted) await pause(ms, this.nap.signal);
  }

  /** With nothing waiting, the silence itself is the news. */
  private async beat(): Promise<void> {
    await this.rest(this.failure ? 0 : HEARTBEAT_MS);
    const isCaughtUp = this.backlog.isEmpty && this.queuedBytes === 0 && this.gathered.length === 0;
    if (isCaughtUp && !this.isClosing) await this.send([{ source: this.report(false), events: [] }]);
  }

  private async deliver(): Promise<void> {
    let failures = 0;
    while (!this.giveUp.signal.aborted && !(this.isClosing && this.backlog.isEmpty)) {
      const isLastChance = this.isClosing;
      try {
        await (this.backlog.isEmpty ? this.beat() : this.backlog.deliver(this.send));
        failures = 0;
        this.failure = undefined;
      } catch (error) {
        this.failure = this.giveUp.signal.aborted ? (this.failure ?? error) : error;
        if (!mayPass(error)) this.say(messageOf(error));
        if (!mayPass(error) && isLastChance) return;
        failures = this.isClosing ? Math.min(failures + 1, 3) : failures + 1;
        if (this.isClosing === isLastChance) await this.rest(delayAfter(failures, error));
      }
    }
  }

  /** What earlier runs had to leave behind. It gets one spell of patience in all, since it is not this run's affair. */
  private async deliverLeftovers(patienceMs: number): Promise<void> {
    const signal = AbortSignal.any([this.giveUp.signal, AbortSignal.timeout(Math.min(patienceMs, HEARTBEAT_MS))]);
    try {
      if (this.spool)
        await drain(this.spool, this.spool.list().filter(isAbandoned), (parts) => this.client.send(parts, signal));
    } catch {
      // They stay in the spool.
    }
  }

  private async leaveRest(): Promise<void> {
    if (this.failure) this.say(messageOf(this.failure));
    const lost = await this.backlog.saveLast(this.report(true));
    if (lost > 0) warn(`${plural(lost, 'event')} could be neither delivered nor kept: ${this.backlog.spoolFault}.`);
    else warn('The rest of this run is kept in the spool. The next run delivers it, or `runvigil flush` does.');
  }
}
