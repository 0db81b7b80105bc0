import fs from 'node:fs';
import path from 'node:path';
import type { Checkpoint } from '@/lib/stream/reader';
import { codeOf, messageOf, warnOnce } from '../errors';
import { readVersioned, writePrivately } from '../host/home';

export const OFFSET_VERSION = 1;

/**
 * Records how much of one file the server has committed. The hashes identify the file by its bytes, so its name and
 * inode do not matter. It is stored as JSON, so these keys must keep their names.
 */
export interface FileOffset {
  version: number;
  sourceId: string;
  firstLineHash: string;
  headLength: number;
  headHash: string;
  /** This is the hash of the bytes just before the offset. */
  tailHash: string;
  checkpoint: Checkpoint;
  /** This is where the file was last seen. */
  path: string;
  /** This is where the file was first seen. */
  firstPath: string;
  firstSeenAt: number;
  savedAt: number;
  history: boolean;
  hasEvents: boolean;
}

/** Stores each log's offset in its own file, so that agents which share a home never overwrite each other's. */
export class OffsetStore {
  private readonly byFirstLine = new Map<string, Map<string, FileOffset>>();
  private readonly unwritten = new Map<string, FileOffset>();
  private readonly warnOnce = warnOnce();
  /** Resolves once every update so far is on disk. */
  written = Promise.resolve();

  /** With no folder, offsets are kept in memory only. */
  constructor(private readonly folder?: string) {
    if (!folder || !fs.existsSync(folder)) return;
    for (const name of fs.readdirSync(folder).filter((name) => name.endsWith('.json'))) {
      try {
        const fileOffset = readVersioned<FileOffset>(path.join(folder, name), OFFSET_VERSION);
        if (fileOffset?.checkpoint) this.addToIndex(fileOffset);
      } catch (error) {
        this.warnOnce(`${messageOf(error)} Its log is read again from the start.`);
      }
    }
  }

  get all(): FileOffset[] {
    return [...this.byFirstLine.values()].flatMap((group) => [...group.values()]);
  }

  /** Returns the offsets of the files that have this first line, largest first. */
  withFirstLine(firstLineHash: string): FileOffset[] {
    return [...(this.byFirstLine.get(firstLineHash)?.values() ?? [])].sort(
      (a, b) => b.checkpoint.offset - a.checkpoint.offset,
    );
  }

  /** This does not fsync. A lost offset only makes the file be read again, and the server counts each event once. */
  save(fileOffset: FileOffset): Promise<void> {
    this.addToIndex(fileOffset);
    return this.write(fileOffset);
  }

  /** Saves without waiting for the write, because a busy disk would hold up the next batch. */
  saveInBackground(fileOffset: FileOffset): void {
    const isQueued = this.unwritten.has(fileOffset.sourceId);
    this.addToIndex(fileOffset);
    this.unwritten.set(fileOffset.sourceId, fileOffset);
    if (!isQueued) this.written = this.written.then(() => this.writeLatest(fileOffset.sourceId));
  }

  async remove(fileOffset: FileOffset): Promise<void> {
    this.byFirstLine.get(fileOffset.firstLineHash)?.delete(fileOffset.sourceId);
    this.unwritten.delete(fileOffset.sourceId);
    if (this.folder) await fs.promises.rm(this.fileOf(this.folder, fileOffset), { force: true }).catch(() => undefined);
  }

  private async writeLatest(sourceId: string): Promise<void> {
    const latest = this.unwritten.get(sourceId);
    this.unwritten.delete(sourceId);
    if (latest) await this.write(latest);
  }

  private async write(fileOffset: FileOffset): Promise<void> {
    try {
      if (this.folder)
        await writePrivately(this.fileOf(this.folder, fileOffset), JSON.stringify(fileOffset), { durable: false });
    } catch (error) {
      this.warnOnce(`Cannot save offsets in ${this.folder} (${codeOf(error)}). After a restart, logs are read again.`);
    }
  }

  private fileOf(folder: string, { sourceId }: FileOffset): string {
    return path.join(folder, `${sourceId}.json`);
  }

  private addToIndex(fileOffset: FileOffset): void {
    const group = this.byFirstLine.get(fileOffset.firstLineHash) ?? new Map<string, FileOffset>();
    this.byFirstLine.set(fileOffset.firstLineHash, group.set(fileOffset.sourceId, fileOffset));
  }
}
