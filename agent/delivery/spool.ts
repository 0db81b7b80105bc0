// The spool keeps undelivered parts on disk. Each part has its own file, so any number of agents can share the folder
// without a lock. At worst two of them deliver the same file, which the server counts once.
import fs from 'node:fs';
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { Part } from '@/lib/wire/batch';
import { warnOnce } from '../errors';
import { readVersioned, writePrivately } from '../host/home';
import { partWithoutContent } from './parts';

const SPOOL_VERSION = 1;
export const DEFAULT_SPOOL_MB = 256;

export interface SpoolFile {
  name: string;
  writtenAt: number;
  pid: number;
}

const FILE_NAME = /^(\d{15})-(\d+)-\d+\.json$/;
const BLOCK_BYTES = 4096;
const RECOUNT_AFTER_MS = 10_000;
const FILES_PER_TICK = 200;

/** A full spool is shrunk to this share of its room, so that the next write does not fill it again. */
const SHRINK_TO = 0.8;

/** This much is kept free to record how runs ended and how many events they lost. */
const reserveOf = (capBytes: number): number => Math.max(capBytes / 20, Math.min(capBytes / 2, 2 * BLOCK_BYTES));

/** Even a short file takes a whole block of the disk. */
const onDisk = (bytes: number): number => Math.ceil(bytes / BLOCK_BYTES) * BLOCK_BYTES;

const serialise = (parts: Part[]): string => JSON.stringify({ version: SPOOL_VERSION, parts });

let fileCounter = 0;

export class Spool {
  readonly folder: string;
  /** This is the part of `bytes` that is being sent right now. */
  inFlightBytes = 0;
  private counted = { bytes: 0, at: 0 };
  private readonly alreadyStripped = new Set<string>();
  private readonly warnOnce = warnOnce();

  constructor(
    home: string,
    readonly capBytes: number,
    name: 'spool' | 'refused' = 'spool',
  ) {
    this.folder = path.join(home, name);
  }

  /** Lists the spool's files, oldest first. */
  list(): SpoolFile[] {
    const names = fs.existsSync(this.folder) ? fs.readdirSync(this.folder).sort() : [];
    return names.flatMap((name) => {
      const [, writtenAt, pid] = FILE_NAME.exec(name) ?? [];
      return writtenAt ? { name, writtenAt: Number(writtenAt), pid: Number(pid) } : [];
    });
  }

  /** Other agents write here too, so the folder is measured again now and then. */
  async measure(): Promise<number> {
    if (Date.now() - this.counted.at <= RECOUNT_AFTER_MS) return this.counted.bytes;
    let bytes = 0;
    for (const [index, { name }] of this.list().entries()) {
      bytes += this.sizeOf(name);
      // A full spool has thousands of files, and a command's output must keep flowing.
      if ((index + 1) % FILES_PER_TICK === 0) await setImmediate();
    }
    this.counted = { bytes, at: Date.now() };
    return bytes;
  }

  /** Returns the size at the last measurement, adjusted for this agent's own writes and removals. */
  get bytes(): number {
    return this.counted.bytes;
  }

  /**
   * Returns the size to report as backlog. While the spool is small, other agents' new files are left out: they are
   * about to be delivered, and the server would show them as backlog long afterwards.
   */
  get waitingBytes(): number {
    const bytes = Math.max(0, this.bytes - this.inFlightBytes);
    if (bytes === 0 || this.bytes > FILES_PER_TICK * BLOCK_BYTES) return bytes;
    try {
      const waiting = this.list().filter(
        ({ pid, writtenAt }) => pid === process.pid || Date.now() - writtenAt > RECOUNT_AFTER_MS,
      );
      return Math.max(0, waiting.reduce((all, { name }) => all + this.sizeOf(name), 0) - this.inFlightBytes);
    } catch {
      return bytes;
    }
  }

  sizeOf(name: string): number {
    return onDisk(fs.statSync(path.join(this.folder, name), { throwIfNoEntry: false })?.size ?? 0);
  }

  /** Returns no parts if another agent has already delivered the file. */
  read(name: string): Part[] {
    return readVersioned<{ version: number; parts: Part[] }>(path.join(this.folder, name), SPOOL_VERSION)?.parts ?? [];
  }

  /**
   * At the cap, this drops the content of older files and then of this part. It throws if the part still does not fit.
   */
  async write(part: Part, { useReserve = false } = {}): Promise<string> {
    await this.measure();
    const room = this.capBytes - (useReserve ? 0 : reserveOf(this.capBytes));
    const fits = (text: string): boolean => this.bytes + onDisk(Buffer.byteLength(text)) <= room;
    let text = serialise([part]);
    if (!fits(text)) {
      this.warnOnce(`${this.folder} is full, so waiting events lose their content. RUNVIGIL_SPOOL_MB sets its size.`);
      await this.dropOldContent();
    }
    if (!fits(text)) text = serialise([partWithoutContent(part)]);
    if (!fits(text)) throw new Error('the spool is at its cap');

    const name = `${String(Date.now()).padStart(15, '0')}-${process.pid}-${String(fileCounter++).padStart(9, '0')}.json`;
    await writePrivately(path.join(this.folder, name), text);
    this.counted.bytes += onDisk(Buffer.byteLength(text));
    return name;
  }

  async remove(name: string): Promise<void> {
    this.counted.bytes = Math.max(0, this.counted.bytes - this.sizeOf(name));
    this.alreadyStripped.delete(name);
    await fs.promises.rm(path.join(this.folder, name), { force: true });
  }

  /** Renames a file that cannot be read, so that it is kept but no longer holds up the others. */
  async quarantine(name: string): Promise<string> {
    const target = path.join(this.folder, `${name}.unreadable`);
    await fs.promises.rename(path.join(this.folder, name), target);
    return target;
  }

  private async dropOldContent(): Promise<void> {
    for (const { name } of this.list()) {
      if (this.counted.bytes <= (this.capBytes - reserveOf(this.capBytes)) * SHRINK_TO) return;
      if (this.alreadyStripped.has(name)) continue;
      this.alreadyStripped.add(name);
      const before = this.sizeOf(name);
      if (before <= BLOCK_BYTES) continue;
      try {
        const parts = this.read(name);
        if (parts.length > 0)
          await writePrivately(path.join(this.folder, name), serialise(parts.map(partWithoutContent)));
        this.counted.bytes -= before - this.sizeOf(name);
      } catch {
        // An unreadable file is reported later, by the agent that tries to deliver it.
      }
    }
  }
}
