import fs from 'node:fs';
import path from 'node:path';
import type { Checkpoint } from '@/lib/stream/reader';
import { codeOf, messageOf, warnOnce } from '../errors';
import { readVersioned, writePrivately } from '../host/home';

export const BOOKMARK_VERSION = 1;

/** How far the server has one file. The hashes know the file by its bytes, so its name and inode do not matter. */
export interface Bookmark {
  version: number;
  sourceId: string;
  firstLineHash: string;
  headLength: number;
  headHash: string;
  /** Of the bytes just before the offset. */
  tailHash: string;
  checkpoint: Checkpoint;
  /** Where it was last seen, and where and when first. */
  path: string;
  firstPath: string;
  firstSeenAt: number;
  savedAt: number;
  history: boolean;
  hasEvents: boolean;
}

/** One file each, so that agents which share a home never overwrite each other's. */
export class Bookmarks {
  private readonly byFirstLine = new Map<string, Map<string, Bookmark>>();
  private readonly unwritten = new Map<string, Bookmark>();
  private readonly say = warnOnce();
  /** Resolves once all that has moved so far is on disk. */
  written = Promise.resolve();

  /** With no folder they are kept in memory only. */
  constructor(private readonly folder?: string) {
    if (!folder || !fs.existsSync(folder)) return;
    for (const name of fs.readdirSync(folder).filter((name) => name.endsWith('.json'))) {
      try {
        const bookmark = readVersioned<Bookmark>(path.join(folder, name), BOOKMARK_VERSION);
        if (bookmark?.checkpoint) this.remember(bookmark);
      } catch (error) {
        this.say(`${messageOf(error)} Its log is read again from the start.`);
      }
    }
  }

  get all(): Bookmark[] {
    return [...this.byFirstLine.values()].flatMap((group) => [...group.values()]);
  }

  /** Furthest first. */
  startingWith(firstLineHash: string): Bookmark[] {
    return [...(this.byFirstLine.get(firstLineHash)?.values() ?? [])].sort(
      (a, b) => b.checkpoint.offset - a.checkpoint.offset,
    );
  }

  /** Not synced: a bookmark that is lost only makes the file be read again, which the server counts once. */
  save(bookmark: Bookmark): Promise<void> {
    this.remember(bookmark);
    return this.write(bookmark);
  }

  /** The same, but written in the background, since a busy disk would hold up the next batch. */
  move(bookmark: Bookmark): void {
    const isQueued = this.unwritten.has(bookmark.sourceId);
    this.remember(bookmark);
    this.unwritten.set(bookmark.sourceId, bookmark);
    if (!isQueued) this.written = this.written.then(() => this.writeLatest(bookmark.sourceId));
  }

  async forget(bookmark: Bookmark): Promise<void> {
    this.byFirstLine.get(bookmark.firstLineHash)?.delete(bookmark.sourceId);
    this.unwritten.delete(bookmark.sourceId);
    if (this.folder) await fs.promises.rm(this.fileOf(this.folder, bookmark), { force: true }).catch(() => undefined);
  }

  private async writeLatest(sourceId: string): Promise<void> {
    const latest = this.unwritten.get(sourceId);
    this.unwritten.delete(sourceId);
    if (latest) await this.write(latest);
  }

  private async write(bookmark: Bookmark): Promise<void> {
    try {
      if (this.folder)
        await writePrivately(this.fileOf(this.folder, bookmark), JSON.stringify(bookmark), { durable: false });
    } catch (error) {
      this.say(`Cannot save offsets in ${this.folder} (${codeOf(error)}). After a restart, logs are read again.`);
    }
  }

  private fileOf(folder: string, { sourceId }: Bookmark): string {
    return path.join(folder, `${sourceId}.json`);
  }

  private remember(bookmark: Bookmark): void {
    const group = this.byFirstLine.get(bookmark.firstLineHash) ?? new Map<string, Bookmark>();
    this.byFirstLine.set(bookmark.firstLineHash, group.set(bookmark.sourceId, bookmark));
  }
}
