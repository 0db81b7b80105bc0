import pLimit from 'p-limit';
import { HttpError } from '@/lib/http/errors';

/** Fewer than the pool has connections, so that pages and alerts always find one. */
const STORED_AT_ONCE = 6;
const RETRY_AFTER_SECONDS = 2;

/** Bounds the memory and the connections that batches take. Agents keep what is refused, and send it again. */
export class Gate {
  private readonly inTurn = pLimit(STORED_AT_ONCE);
  private admitted = 0;

  constructor(private readonly capacity: number) {}

  get load(): number {
    return this.admitted;
  }

  /** A slow sender takes up a place while `receive` runs, but no turn. */
  async pass<Body, Result>(receive: () => Promise<Body>, store: (body: Body) => Promise<Result>): Promise<Result> {
    if (this.admitted >= this.capacity)
      throw new HttpError(
        429,
        'overloaded',
        'The server has too many batches to store. Try again shortly.',
        RETRY_AFTER_SECONDS,
      );
    this.admitted++;
    try {
      return await this.inTurn(store, await receive());
    } finally {
      this.admitted--;
    }
  }
}
