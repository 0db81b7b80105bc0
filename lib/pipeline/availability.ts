import { describeOutage, isConnectionFailure, isDatabaseUnwritable } from '@/db/failure';
import { AppError } from '@/lib/base/errors';
import { SECOND } from '@/lib/base/time';
import { reasonOf } from './failure-reason';

/** A gap this long means that the machine slept or the database was away, and agents could not be heard. */
const LONGEST_GAP_MS = 30 * SECOND;

/** An agent tries again within this time, so a failure that lasts is renewed before it is forgotten. */
export const STORE_FAILURE_LASTS_MS = 30 * SECOND;

const RETRY_AFTER_SECONDS = 2;

export const unavailable = (message: string): AppError => new AppError('unavailable', message, RETRY_AFTER_SECONDS);

export interface StoreFailure {
  at: number;
  reason: string;
  /** The database can store nothing at all, for example because its disk is full. */
  isTotal: boolean;
}

/** Knows whether this server can reach its database and store events, and since when. */
export class Availability {
  private answeredAt: number;
  private gapEndedAt: number;
  private outage?: AppError;
  private checking?: Promise<void>;
  private lastStoreFailure?: StoreFailure;
  private readonly waiting = new Set<(outage: AppError) => void>();

  constructor(
    private readonly ping: () => Promise<void>,
    private readonly now: () => number,
  ) {
    this.answeredAt = now();
    this.gapEndedAt = now();
  }

  /**
   * The time since which the server could hear agents without a break. A gap counts even before the next check has
   * ended it, because after a freeze other work may resume first.
   */
  get listeningSince(): number {
    return this.now() - this.answeredAt > LONGEST_GAP_MS ? this.now() : this.gapEndedAt;
  }

  /** This is the latest failure to store events, unless it is over. */
  get storeFailure(): StoreFailure | undefined {
    const failure = this.lastStoreFailure;
    return failure && this.now() - failure.at < STORE_FAILURE_LASTS_MS ? failure : undefined;
  }

  /** Asks the database now, and throws `unavailable` if it does not answer. Concurrent callers share one ping. */
  check(): Promise<void> {
    this.checking ??= this.pingOnce().finally(() => {
      this.checking = undefined;
    });
    return this.checking;
  }

  /** Throws `unavailable` as soon as a check has failed, so that no request waits for a frozen database. */
  guard<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.outage) return Promise.reject(this.outage);
    return new Promise((resolve, reject) => {
      this.waiting.add(reject);
      work()
        .then(resolve, reject)
        .finally(() => this.waiting.delete(reject));
    });
  }

  noteStoreFailure(error: unknown): void {
    // A check notices a lost connection too, and also notices when it is back.
    if (isConnectionFailure(error)) return;
    const isTotal = isDatabaseUnwritable(error);
    if (isTotal) this.gapEndedAt = this.now();
    if (isTotal || !this.storeFailure?.isTotal)
      this.lastStoreFailure = { at: this.now(), reason: reasonOf(error), isTotal };
  }

  private async pingOnce(): Promise<void> {
    try {
      await this.ping();
    } catch (error) {
      const outage = unavailable(describeOutage(error) ?? 'The database is not available: it refuses this server.');
      this.outage = Object.assign(outage, { cause: error });
      for (const reject of this.waiting) reject(outage);
      throw outage;
    }
    this.gapEndedAt = this.listeningSince;
    this.answeredAt = this.now();
    this.outage = undefined;
  }
}
