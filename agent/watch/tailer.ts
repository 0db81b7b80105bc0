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
import { BOOKMARK_VERSION, type Bookmark, type Bookmarks } from './bookmarks';
import type { Sibling } from './finder';
import { fingerprintOf, HEAD_BYTES, recognise, tailHashAt } from './fingerprint';

export interface Pass {
  now: number;
  /** The watcher has been keeping up, so what is new in a fresh file was written just now. */
  isKeepingUp: boolean;
  sibling?: Sibling;
}

type TailAgent = Pick<Agent, 'privacy' | 'project' | 'tags'>;

const FRESH_MS = 15_000;
const HISTORY_AFTER_MS = 10 * 60_000;

export function reportOf(
  agent: TailAgent,
  { sourceId, history, firstSeenAt, checkpoint }: Bookmark,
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

/** Reads what is new in a file. A bookmark moves only after the commit, so a crash anywhere repeats and never loses. */
export class Tailer {
  /** Sources with parts in the batcher. A copy of the same file must wait until their bookmarks have moved. */
  private readonly inFlight = new Set<string>();

  constructor(
    private readonly agent: TailAgent,
    private readonly bookmarks: Bookmarks,
    private readonly batcher: Batcher,
  ) {}

  /** Returns where the file will stand once the batcher has been flushed. */
  async catchUp(path: string, pass: Pass): Promise<Bookmark | undefined> {
    const file = await open(path);
    try {
      const head = await readAt(file, 0, HEAD_BYTES);
      if (head.length === 0) return undefined;
      let known = await recognise(file, head, this.bookmarks);
      if (known && this.inFlight.has(known.sourceId)) {
        await this.batcher.flush();
        this.inFlight.clear();
        known = await recognise(file, head, this.bookmarks);
      }
      const stats = await file.stat();
      const modifiedAt = modifiedAtOf(stats, pass.now);
      if (!known && pass.sibling && !this.wasRotatedUnseen(pass.sibling, modifiedAt)) return undefined;
      return await this.read(file, { path, head, size: stats.size, modifiedAt, known }, pass);
    } finally {
      await file.close();
    }
  }

  /** Written and rotated since we began to follow that log, so none of its bytes are known. */
  private wasRotatedUnseen({ of, isRotation }: Sibling, modifiedAt: number): boolean {
    return (
      isRotation &&
      this.bookmarks.all.some(({ firstPath, firstSeenAt }) => firstPath === of && firstSeenAt <= modifiedAt)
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
    }: { path: string; head: Buffer; size: number; modifiedAt: number; known?: Bookmark },
    { now, isKeepingUp }: Pass,
  ): Promise<Bookmark> {
    if (known?.checkpoint.offset === size) {
      if (known.path !== path) this.bookmarks.move({ ...known, path });
      return known;
    }
    const compressed = isGzip(head);
    const reader = new StreamReader(
      { privacy: this.agent.privacy, locate: locator({ project: this.agent.project }) },
      compressed ? undefined : known?.checkpoint,
    );
    const backdater = isKeepingUp && now - modifiedAt < FRESH_MS ? undefined : new Backdater();
    const history = (known?.history ?? true) && now - modifiedAt > HISTORY_AFTER_MS;
    const start = {
      version: BOOKMARK_VERSION,
      sourceId: randomId(),
      firstPath: path,
      firstSeenAt: now,
      hasEvents: false,
    };
    let bookmark: Bookmark = {
      ...start,
      tailHash: stableId(Buffer.alloc(0)),
      ...known,
      ...fingerprintOf(head),
      path,
      history,
      savedAt: now,
      checkpoint: reader.checkpoint,
    };
    let isSaved = known !== undefined;

    const ship = async (events: WireEvent[], bytes: number, isLast: boolean): Promise<void> => {
      // Saved before its first events leave, so that the source keeps its id across a crash.
      if (!isSaved && events.length > 0) await this.bookmarks.save(bookmark);
      isSaved ||= events.length > 0;
      // A compressed file can be taken up only at its start or its end.
      const offset = compressed ? Number(isLast) * size : reader.checkpoint.offset;
      const hasEvents = bookmark.hasEvents || events.length > 0;
      const next = {
        ...bookmark,
        hasEvents,
        checkpoint: { ...reader.checkpoint, offset },
        tailHash: await tailHashAt(file, offset),
      };
      const part = {
        source: reportOf(this.agent, next, isLast ? now : undefined),
        events: backdater?.apply(events) ?? events,
      };
      bookmark = next;
      this.inFlight.add(next.sourceId);
      await this.batcher.add(
        hasEvents ? part : undefined,
        bytes,
        offset > 0 ? () => this.bookmarks.move(next) : undefined,
      );
    };

    const chunks = chunksOf(file, reader.checkpoint.offset, size);
    for await (const chunk of compressed ? contentOf(chunks) : chunks) {
      // Truncated and written again under our hands: what was just read belongs to another log.
      if (!head.equals(await readAt(file, 0, head.length))) return bookmark;
      const events = reader.push(chunk, modifiedAt);
      if (events.length > 0) await ship(events, chunk.length, false);
    }
    await ship(compressed ? reader.end(modifiedAt) : reader.pause(modifiedAt), 0, true);
    return bookmark;
  }
}
