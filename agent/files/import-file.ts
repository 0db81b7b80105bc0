import { open } from 'node:fs/promises';
import { Backdater } from '@/lib/stream/backdate';
import { DECODER_REVISION } from '@/lib/stream/decoder';
import { StreamReader } from '@/lib/stream/reader';
import type { WireEvent } from '@/lib/wire/event';
import type { Agent } from '../agent';
import type { Batcher } from '../delivery/batcher';
import { DeliveryError } from '../delivery/failure';
import { messageOf } from '../errors';
import { stableId } from '../host/identity';
import { locator } from '../host/project';
import { chunksOf, contentOf } from './bytes';

export interface FileOutcome {
  hasEvents: boolean;
  skippedLines: number;
  /** This says why the file could not be read to its end. Everything before the error is imported. */
  readError?: string;
}

const IDENTIFYING_BYTES = 4096;

export const modifiedAtOf = ({ mtimeMs }: { mtimeMs: number }, now: number): number =>
  Math.max(0, Math.min(Math.floor(mtimeMs), now));

/** Reads a finished log from start to end, and adds its events to the batcher. */
export async function importFile(
  agent: Agent,
  file: string,
  batcher: Batcher,
  locate = locator({ project: agent.project }),
): Promise<FileOutcome> {
  const reader = new StreamReader({ privacy: agent.privacy, locate });
  const backdater = new Backdater();
  let id: string | undefined;
  let modifiedAt = 0;
  let readError: string | undefined;

  const ship = async (events: WireEvent[], bytes: number, ended: boolean): Promise<void> => {
    if (!id || !reader.sawSession || (events.length === 0 && !ended)) return;
    const source = {
      ...agent.tags,
      id,
      kind: 'file' as const,
      history: true,
      ended,
      skippedLines: reader.skippedLines,
    };
    await batcher.add({ source, events: backdater.apply(events) }, bytes);
  };

  try {
    const handle = await open(file);
    try {
      const stats = await handle.stat();
      modifiedAt = modifiedAtOf(stats, Date.now());
      // Most logs are small, and with their size they take one read and a buffer that fits. A pipe has no size.
      const end = stats.isFile() && stats.size > 0 ? stats.size : undefined;
      for await (const chunk of contentOf(chunksOf(handle, null, end))) {
        // The id is the same each time for the same file, so that importing it again adds nothing. A newer
        // decoder reads it as a new source, because its positions differ. The server merges the events by their keys.
        id ??= stableId(agent.host.id, file, String(DECODER_REVISION), chunk.subarray(0, IDENTIFYING_BYTES));
        await ship(reader.push(chunk, modifiedAt), chunk.length, false);
      }
    } finally {
      await handle.close();
    }
  } catch (error) {
    if (error instanceof DeliveryError) throw error;
    readError = messageOf(error);
  }
  await ship(reader.end(modifiedAt), 0, true);
  return { hasEvents: reader.sawSession, skippedLines: reader.skippedLines, readError };
}
