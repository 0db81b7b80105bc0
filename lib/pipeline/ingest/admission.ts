import pLimit from 'p-limit';
import { HttpError } from '@/lib/base/errors';
import type { Receipt } from '@/lib/wire/batch';
import { MAX_INFLATED_BYTES } from '@/lib/wire/limits';
import { Pool } from './group-commit';
import type { CheckedBatch } from './validate';

/** Fewer than there are connections, so that pages and alerts always find one. */
const LARGE_AT_ONCE = 4;
const SMALL_BYTES = 16 * 1024;
const SMALL_INFLATED_BYTES = 256 * 1024;
const RETRY_AFTER_SECONDS = 2;

type Parse = (bytes: Buffer, inflatedLimit: number) => Promise<CheckedBatch>;

/** A few bytes can inflate to many. */
async function parsedIfSmall(bytes: Buffer, parse: Parse): Promise<CheckedBatch | undefined> {
  if (bytes.length > SMALL_BYTES) return undefined;
  return parse(bytes, SMALL_INFLATED_BYTES).catch((error: unknown) =>
    error instanceof HttpError && error.status === 413 ? undefined : Promise.reject(error),
  );
}

/**
 * Bounds the memory and the connections that batches take. Small ones, which is what live runs send, have a lane of their
 * own and so do not queue behind an import. Agents keep what is refused, and send it again.
 */
export class Gate {
  private readonly inTurn = pLimit(LARGE_AT_ONCE);
  private readonly small: Pool<CheckedBatch, Receipt>;
  private admitted = 0;

  constructor(
    private readonly capacity: number,
    private readonly store: (batches: CheckedBatch[]) => Promise<Receipt[]>,
  ) {
    this.small = new Pool(store);
  }

  get load(): number {
    return this.admitted;
  }

  /** A slow sender takes up a place while `receive` runs, but no turn. */
  async pass(receive: () => Promise<Buffer>, parse: Parse): Promise<Receipt> {
    if (this.admitted >= this.capacity)
      throw new HttpError(
        429,
        'overloaded',
        'The server has too many batches to store. Try again shortly.',
        RETRY_AFTER_SECONDS,
      );
    this.admitted++;
    try {
      const bytes = await receive();
      const small = await parsedIfSmall(bytes, parse);
      if (small) return await this.small.add(small);
      return await this.inTurn(async () => (await this.store([await parse(bytes, MAX_INFLATED_BYTES)]))[0] as Receipt);
    } finally {
      this.admitted--;
    }
  }
}
