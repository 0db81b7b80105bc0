import { plural } from '@/lib/base/format';
import type { Part, SourceReport } from '@/lib/wire/batch';
import type { WireEvent } from '@/lib/wire/event';
import { HEARTBEAT_MS } from '@/lib/wire/limits';
import { messageOf, warn, warnOnce } from '../errors';
import { Backlog } from './backlog';
import { delayAfter, isRetryable, pause } from './backoff';
import { type Client, warnIfRejected } from './client';
import { drain, isAbandoned } from './drain';
import { estimateSize, withoutContent } from './parts';
import type { Spool } from './spool';

const BATCH_DELAY_MS = 50;

/** While nothing can be delivered, fewer and larger files use the spool better. */
const OUTAGE_BATCH_DELAY_MS = 1000;
const PART_BYTES = 2 ** 20;

/**
 * When more than this is waiting for the disk, the command's output is slowed. If the disk has hung, content is dropped
 * instead.
 */
const QUEUE_BYTES = 4 * PART_BYTES;
const DISK_HUNG_AFTER_MS = 1000;

/** Writes one live source's events to the spool and delivers them to the server, in the background. It never throws. */
export class Shipper {
  private readonly backlog: Backlog;
  private buffered: WireEvent[] = [];
  private batchTimer?: NodeJS.Timeout;
  private spooling: Promise<void> = Promise.resolve();
  private bufferedBytes = 0;
  private queuedBytes = 0;
  private diskProgressAt = 0;
  private isClosing = false;
  private failure?: unknown;
  private wakeUp = new AbortController();
  private readonly cancellation = new AbortController();
  private closeTimer?: NodeJS.Timeout;
  private readonly warnOnce = warnOnce();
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
    const { isDiskHung } = this;
    if (isDiskHung) this.warnOnce('The spool’s disk does not answer, so new events lose their content.');
    for (const event of isDiskHung ? events.map(withoutContent) : events) {
      this.buffered.push(event);
      this.bufferedBytes += estimateSize(event);
      if (this.bufferedBytes >= PART_BYTES) this.spoolBuffered(false);
    }
    if (this.buffered.length === 0) return;
    this.batchTimer ??= setTimeout(
      () => this.spoolBuffered(false),
      this.failure ? OUTAGE_BATCH_DELAY_MS : BATCH_DELAY_MS,
    );
  }

  /** Reports the source now, without waiting for an event or a heartbeat. */
  announce(): void {
    this.batchTimer ??= setTimeout(() => this.spoolBuffered(false), BATCH_DELAY_MS);
  }

  /** Returns a promise to wait for if too much is queued for the disk. */
  backpressure(): Promise<void> | undefined {
    if (this.queuedBytes <= QUEUE_BYTES || this.isDiskHung) return undefined;
    return Promise.race([this.spooling, pause(DISK_HUNG_AFTER_MS)]);
  }

  /** Ends the source and delivers the rest. It gives up once the server has accepted nothing for `timeoutMs`. */
  async close(timeoutMs: number): Promise<void> {
    this.spoolBuffered(true);
    await this.spooling;
    this.isClosing = true;
    this.closeTimer = setTimeout(() => this.cancel(), timeoutMs);
    this.wakeUp.abort();
    await this.delivering;
    if (this.backlog.isEmpty) await this.deliverAbandoned(timeoutMs);
    else await this.saveUndelivered();
    clearTimeout(this.closeTimer);
  }

  /** Makes `close` stop waiting for the server. */
  cancel(): void {
    this.cancellation.abort();
    this.wakeUp.abort();
  }

  private get isDiskHung(): boolean {
    return this.queuedBytes > QUEUE_BYTES && Date.now() - this.diskProgressAt >= DISK_HUNG_AFTER_MS;
  }

  private report(ended: boolean): SourceReport {
    return { ...this.describe(), ended, currentAt: Date.now(), droppedEvents: this.backlog.dropped };
  }

  private spoolBuffered(ended: boolean): void {
    const part: Part = { source: this.report(ended), events: this.buffered };
    const bytes = this.bufferedBytes;
    this.buffered = [];
    this.bufferedBytes = 0;
    clearTimeout(this.batchTimer);
    this.batchTimer = undefined;
    if (this.queuedBytes === 0) this.diskProgressAt = Date.now();
    this.queuedBytes += bytes;
    this.spooling = this.spooling.then(async () => {
      await this.backlog.add(part);
      this.queuedBytes -= bytes;
      this.diskProgressAt = Date.now();
      if (!this.failure) this.wakeUp.abort();
    });
  }

  private readonly send = async (parts: Part[]): Promise<void> => {
    warnIfRejected(await this.client.send(parts, { signal: this.cancellation.signal }), this.warnOnce);
    this.closeTimer?.refresh();
  };

  private async sleep(ms: number): Promise<void> {
    this.wakeUp = new AbortController();
    if (!this.cancellation.signal.aborted) await pause(ms, this.wakeUp.signal);
  }

  /** Sends an empty part when there is nothing to deliver, so that the server can tell a silent run from a lost one. */
  private async heartbeat(): Promise<void> {
    await this.sleep(this.failure ? 0 : HEARTBEAT_MS);
    const isCaughtUp = this.backlog.isEmpty && this.queuedBytes === 0 && this.buffered.length === 0;
    if (isCaughtUp && !this.isClosing) await this.send([{ source: this.report(false), events: [] }]);
  }

  private async deliver(): Promise<void> {
    let failures = 0;
    while (!this.cancellation.signal.aborted && !(this.isClosing && this.backlog.isEmpty)) {
      const wasClosing = this.isClosing;
      try {
        await (this.backlog.isEmpty ? this.heartbeat() : this.backlog.deliver(this.send));
        failures = 0;
        this.failure = undefined;
      } catch (error) {
        this.failure = this.cancellation.signal.aborted ? (this.failure ?? error) : error;
        if (!isRetryable(error)) this.warnOnce(messageOf(error));
        if (!isRetryable(error) && wasClosing) return;
        failures = this.isClosing ? Math.min(failures + 1, 3) : failures + 1;
        if (this.isClosing === wasClosing) await this.sleep(delayAfter(failures, error));
      }
    }
  }

  /**
   * Delivers the files that earlier runs left in the spool. They share one timeout, so that they barely delay this
   * run's exit.
   */
  private async deliverAbandoned(timeoutMs: number): Promise<void> {
    const signal = AbortSignal.any([this.cancellation.signal, AbortSignal.timeout(Math.min(timeoutMs, HEARTBEAT_MS))]);
    try {
      if (this.spool)
        await drain(this.spool, this.spool.listDeliverable().filter(isAbandoned), async (parts) =>
          warnIfRejected(await this.client.send(parts, { signal }), this.warnOnce),
        );
    } catch {
      // The files stay in the spool for a later run.
    }
  }

  private async saveUndelivered(): Promise<void> {
    if (this.failure) this.warnOnce(messageOf(this.failure));
    const lost = await this.backlog.saveBeforeExit(this.report(true));
    if (lost > 0) warn(`${plural(lost, 'event')} could be neither delivered nor kept: ${this.backlog.spoolError}.`);
    else warn('The rest of this run is kept in the spool. The next run delivers it, or `runvigil flush` does.');
  }
}
