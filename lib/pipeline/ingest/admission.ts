import pLimit from 'p-limit';
import { AppError, isAppError } from '@/lib/base/errors';
import type { Receipt } from '@/lib/wire/batch';
import { MAX_INFLATED_BYTES } from '@/lib/wire/limits';
import { GroupCommitQueue } from './group-commit';
import type { CheckedBatch } from './validate';

/** This is below the size of the connection pool, so that pages and alerts always get a connection. */
const LARGE_AT_ONCE = 4;
const SMALL_BYTES = 16 * 1024;
const SMALL_INFLATED_BYTES = 256 * 1024;
const RETRY_AFTER_SECONDS = 2;

type Parse = (bytes: Buffer, inflatedLimit: number) => Promise<CheckedBatch>;

/** Returns undefined for a large batch, which includes a small one that inflates to a large size. */
async function parsedIfSmall(bytes: Buffer, parse: Parse): Promise<CheckedBatch | undefined> {
  if (bytes.length > SMALL_BYTES) return undefined;
  return parse(bytes, SMALL_INFLATED_BYTES).catch((error: unknown) =>
    isAppError(error) && error.code === 'too_large' ? undefined : Promise.reject(error),
  );
}

/**
 * Bounds the memory and the connections that batches take. Live runs send small batches, which have a queue of their
 * own so that they do not wait behind an import. Agents keep what is refused, and send it again.
 */
export class AdmissionController {
  private readonly large = pLimit(LARGE_AT_ONCE);
  private readonly small: GroupCommitQueue<CheckedBatch, Receipt>;
  private admitted = 0;

  constructor(
    private readonly capacity: number,
    private readonly store: (batches: CheckedBatch[]) => Promise<Receipt[]>,
  ) {
    this.small = new GroupCommitQueue(store);
  }

  get load(): number {
    return this.admitted;
  }

  /** A slow sender counts against the capacity while `receive` runs, but blocks no other batch. */
  async pass(receive: () => Promise<Buffer>, parse: Parse): Promise<Receipt> {
    if (this.admitted >= this.capacity)
      throw new AppError(
        'overloaded',
        'The server has too many batches to store. Try again shortly.',
        RETRY_AFTER_SECONDS,
      );
    this.admitted++;
    try {
      const bytes = await receive();
      const small = await parsedIfSmall(bytes, parse);
      if (small) return await this.small.add(small);
      return await this.large(async () => (await this.store([await parse(bytes, MAX_INFLATED_BYTES)]))[0] as Receipt);
    } finally {
      this.admitted--;
    }
  }
}
