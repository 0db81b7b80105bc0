import fs from 'node:fs';
import { type FileHandle, open } from 'node:fs/promises';
import { Backdater } from '@/lib/stream/backdate';
import { StreamReader } from '@/lib/stream/reader';
import type { SourceReport } from '@/lib/wire/batch';
import type { WireEvent } from '@/lib/wire/event';
import type { Agent } from '../agent';
import type { Batcher } from '../delivery/batcher';
import { chunksOf, contentOf, isGzip, readAt } from '../files/bytes';
import { modifiedAtOf } from '../files/import-file';
import { randomId } from '../host/home';
import { stableId } from '../host/identity';
import { locator } from '../host/project';
import type { Sibling } from './finder';
import { fingerprintOf, HEAD_BYTES, recognise, tailHashAt } from './fingerprint';
import { type FileOffset, OFFSET_VERSION, type OffsetStore } from './offsets';

export interface ReadContext {
  now: number;
  /** This is true if the watcher is not behind, so new lines in a recently modified file were written just now. */
  isKeepingUp: boolean;
  sibling?: Sibling;
}

type TailAgent = Pick<Agent, 'privacy' | 'project' | 'tags'>;

const FRESH_MS = 15_000;
const HISTORY_AFTER_MS = 10 * 60_000;

const newSource = (
  now: number,
): Pick<FileOffset, 'sourceId' | 'firstSeenAt' | 'history' | 'hasEvents' | 'tailHash'> => ({
  sourceId: randomId(),
  firstSeenAt: now,
  history: true,
  hasEvents: false,
  tailHash: stableId(Buffer.alloc(0)),
});

export function reportOf(
  agent: TailAgent,
  { sourceId, history, firstSeenAt, checkpoint }: FileOffset,
  currentAt?: number,
): SourceReport {
  return {
    ...agent.tags,
    id: sourceId,
    kind: 'file',
    history,
    historyBefore: Math.max(0, Math.round(firstSeenAt) - HISTORY_AFTER_MS),
    ended: false,
    currentAt,
    skippedLines: checkpoint.skippedLines,
  };
}

/**
 * Reads what is new in a file. The saved offset advances only after the server commits, so a crash can repeat events
 * but never lose them.
 */
export class Tailer {
  /** These sources have parts in the batcher. A copy of the same file must wait until their offsets have advanced. */
  private readonly inFlight = new Set<string>();

  constructor(
    private readonly agent: TailAgent,
    private readonly offsets: OffsetStore,
    private readonly batcher: Batcher,
    private readonly needsResending: (known: FileOffset) => boolean,
  ) {}

  /**
   * Adds the file's new events to the batcher. Returns the offset that the file will have once the batcher is flushed.
   */
  async catchUp(path: string, context: ReadContext): Promise<FileOffset | undefined> {
    const file = await open(path);
    try {
      const head = readAt(file, 0, HEAD_BYTES);
      if (head.length === 0) return undefined;
      let known = recognise(file, head, this.offsets);
      if (known && this.inFlight.has(known.sourceId)) {
        await this.batcher.flush();
        this.inFlight.clear();
        known = recognise(file, head, this.offsets);
      }
      if (known && this.needsResending(known)) known = await this.rewind(known, context.now);
      const stats = fs.fstatSync(file.fd);
      const modifiedAt = modifiedAtOf(stats, context.now);
      if (!known && context.sibling && !this.wasRotatedUnseen(context.sibling, modifiedAt)) return undefined;
      return await this.read(file, { path, head, size: stats.size, modifiedAt, known }, context);
    } finally {
      await file.close();
    }
  }

  /**
   * Starts the file again as a new source, because a second reading may give its events other positions. What it holds
   * has raised its alerts already, so it counts as first seen now.
   */
  private async rewind(known: FileOffset, now: number): Promise<FileOffset> {
    const checkpoint = { offset: 0, skippedLines: 0, decoder: { position: 0, held: [] } };
    const rewound = { ...known, ...newSource(now), checkpoint };
    await this.offsets.save(rewound);
    await this.offsets.remove(known);
    return rewound;
  }

  /**
   * Returns true if the file was written and rotated after we began to follow its log, but before we read any of it.
   */
  private wasRotatedUnseen({ of, isRotation }: Sibling, modifiedAt: number): boolean {
    return (
      isRotation && this.offsets.all.some(({ firstPath, firstSeenAt }) => firstPath === of && firstSeenAt <= modifiedAt)
    );
  }

  private async read(
    file: FileHandle,
    {
      path,
      head,
      size,
      modifiedAt,
      known,
    }: { path: string; head: Buffer; size: number; modifiedAt: number; known?: FileOffset },
    { now, isKeepingUp }: ReadContext,
  ): Promise<FileOffset> {
    if (known?.checkpoint.offset === size) {
      if (known.path !== path) this.offsets.saveInBackground({ ...known, path });
      return known;
    }
    const compressed = isGzip(head);
    const reader = new StreamReader(
      { privacy: this.agent.privacy, locate: locator({ project: this.agent.project }) },
      compressed ? undefined : known?.checkpoint,
    );
    const backdater = isKeepingUp && now - modifiedAt < FRESH_MS ? undefined : new Backdater();
    const history = (known?.history ?? true) && now - modifiedAt > HISTORY_AFTER_MS;
    let fileOffset: FileOffset = {
      version: OFFSET_VERSION,
      firstPath: path,
      ...newSource(now),
      ...known,
      ...fingerprintOf(head),
      path,
      history,
      savedAt: now,
      checkpoint: reader.checkpoint,
    };
    let isSaved = known !== undefined;

    const ship = async (events: WireEvent[], bytes: number, isLast: boolean): Promise<void> => {
      // The offset is saved before the first events are sent, so that the source keeps its id across a crash.
      if (!isSaved && events.length > 0) await this.offsets.save(fileOffset);
      isSaved ||= events.length > 0;
      // A compressed file can be resumed only at its start or its end.
      const offset = compressed ? Number(isLast) * size : reader.checkpoint.offset;
      const hasEvents = fileOffset.hasEvents || events.length > 0;
      const next = {
        ...fileOffset,
        hasEvents,
        checkpoint: { ...reader.checkpoint, offset },
        tailHash: tailHashAt(file, offset),
      };
      const part = {
        source: reportOf(this.agent, next, isLast ? now : undefined),
        events: backdater?.apply(events) ?? events,
      };
      fileOffset = next;
      this.inFlight.add(next.sourceId);
      await this.batcher.add(
        hasEvents ? part : undefined,
        bytes,
        offset > 0 ? () => this.offsets.saveInBackground(next) : undefined,
      );
    };

    const chunks = chunksOf(file, reader.checkpoint.offset, size);
    for await (const chunk of compressed ? contentOf(chunks) : chunks) {
      // If the file was truncated and rewritten during the read, this chunk belongs to another log.
      if (!head.equals(readAt(file, 0, head.length))) return fileOffset;
      const events = reader.push(chunk, modifiedAt);
      if (events.length > 0) await ship(events, chunk.length, false);
    }
    await ship(compressed ? reader.end(modifiedAt) : reader.pause(modifiedAt), 0, true);
    return fileOffset;
  }
}
