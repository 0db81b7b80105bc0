import { chunksOf } from '@/lib/base/collections';
import type { Delivered, Part, Receipt } from '@/lib/wire/batch';
import { MAX_BATCH_PARTS } from '@/lib/wire/limits';
import { DeliveryError } from '../delivery/failure';
import { countEvents } from '../delivery/parts';
import type { FileOffset } from './offsets';

export type Send = (parts: Part[], delivered?: Delivered[]) => Promise<Receipt>;

/** An offset is also saved for lines that give no event, so the one that was saved last may not have been delivered last. */
const LATEST_OFFSETS = 20;

function deliveredOf({ sourceId, checkpoint: { decoder } }: FileOffset): Delivered {
  return { sourceId, position: (decoder.held[0]?.position ?? decoder.position) - 1 };
}

/**
 * Finds the logs whose events the server acknowledged and no longer has. Any restore, by Runvigil or of Postgres itself,
 * takes away the latest deliveries, so each batch names only the latest. If that is gone, all of the offsets are checked.
 */
export class RestoreDetector {
  /** The sources that must be sent again. */
  readonly missing = new Set<string>();
  private latest?: Delivered[];

  constructor(private readonly sendBatch: Send) {}

  /** This is true at the start, and after the server has lost the latest delivery. */
  get needsCheck(): boolean {
    return this.latest === undefined;
  }

  async check(offsets: FileOffset[]): Promise<void> {
    const all = offsets
      .filter(({ hasEvents }) => hasEvents)
      .sort((a, b) => b.savedAt - a.savedAt)
      .map(deliveredOf);
    this.missing.clear();
    for (const some of chunksOf(all, MAX_BATCH_PARTS))
      for (const sourceId of (await this.sendBatch([], some)).missing ?? []) this.missing.add(sourceId);
    this.latest = all.filter(({ sourceId }) => !this.missing.has(sourceId)).slice(0, LATEST_OFFSETS);
  }

  /** Throws if the server has lost the latest delivery. It has then stored none of these parts, which would hide the gap. */
  readonly send = async (parts: Part[]): Promise<Receipt> => {
    const receipt = await this.sendBatch(parts, this.latest);
    if (receipt.missing?.length) {
      this.latest = undefined;
      throw new DeliveryError('restored', 'The server lacks events that it had acknowledged.');
    }
    const last = parts.findLast(({ events }) => events.length > 0);
    const position = last?.events.at(-1)?.position;
    const isAllStored = receipt.accepted === countEvents(parts);
    if (last && position !== undefined && isAllStored) this.latest = [{ sourceId: last.source.id, position }];
    return receipt;
  };
}
