import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { reasonOf } from '../failure-reason';
import { LOOPS, type LoopName } from './catalog';
import type { LoopContext } from './context';
import { type LoopRecord, storeLoopRecords } from './records';

/** Long work goes in short steps, and ingest and pages run in between. */
const BETWEEN_STEPS_MS = 20;

/** `more` asks for the next step without the loop's pause. `skipped` is neither a success nor a failure. */
export type Progress = 'more' | 'skipped' | undefined;

export type Step = (() => Promise<Progress>) | (() => Promise<void>);

type Steps = Partial<Record<LoopName, Step>>;

/** Runs the background loops, and records each one's latest success and latest failure. */
export class LoopRunner {
  private readonly records = new Map<LoopName, LoopRecord>();
  private readonly failing = new Set<LoopName>();
  private readonly running: Promise<void>[] = [];
  private readonly stopping = new AbortController();

  constructor(private readonly context: Pick<LoopContext, 'db' | 'log' | 'now'>) {
    setMaxListeners(0, this.stopping.signal);
  }

  /** Repeats each of these steps by itself, so that a slow one delays no other. */
  startEach(steps: Steps): void {
    for (const [name, step] of Object.entries(steps)) this.startInOrder({ [name]: step });
  }

  /** Repeats these steps one after the other, so that each sees at once what the one before it did. */
  startInOrder(steps: Steps): void {
    this.running.push(this.repeat(steps));
  }

  /** Runs the steps once, in order. One that fails does not stop the next. Returns true if any has more to do. */
  async runRound(steps: Steps): Promise<boolean> {
    let hasMore = false;
    for (const [name, step] of Object.entries(steps) as [LoopName, Step][]) {
      try {
        const progress = await step();
        if (progress !== 'skipped') this.recordSuccess(name);
        hasMore ||= progress === 'more';
      } catch (error) {
        this.recordFailure(name, error);
      }
    }
    return hasMore;
  }

  /** Records are kept in memory and written together, because a commit for every round would keep the disk busy. */
  storeRecords(): Promise<void> {
    return storeLoopRecords(this.context.db, [...this.records.values()]);
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await Promise.all(this.running);
  }

  private async repeat(steps: Steps): Promise<void> {
    const { signal } = this.stopping;
    const pauseMs = Math.min(...(Object.keys(steps) as LoopName[]).map((name) => LOOPS[name].pauseMs));
    while (!signal.aborted) {
      const hasMore = await this.runRound(steps);
      await sleep(hasMore ? BETWEEN_STEPS_MS : pauseMs, undefined, { signal }).catch(() => undefined);
    }
  }

  private recordSuccess(name: LoopName): void {
    this.failing.delete(name);
    this.update(name, { succeededAt: this.context.now() });
  }

  /** Only the first of a series of failures is logged. */
  private recordFailure(name: LoopName, error: unknown): void {
    if (!this.failing.has(name)) this.context.log.failure(LOOPS[name].label, error);
    this.failing.add(name);
    this.update(name, { failedAt: this.context.now(), error: reasonOf(error) });
  }

  private update(name: LoopName, change: Partial<LoopRecord>): void {
    const record = this.records.get(name) ?? { name, succeededAt: null, failedAt: null, error: null };
    this.records.set(name, { ...record, ...change });
  }
}
