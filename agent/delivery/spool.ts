// One file for each part, so that any number of agents can share the folder with no lock. At worst two of them deliver
// the same file, which the server counts once.
import fs from 'node:fs';
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { Part } from '@/lib/wire/batch';
import { readVersioned, writePrivately } from '../host/home';
import { leanPart } from './parts';

const SPOOL_VERSION = 1;
export const DEFAULT_SPOOL_MB = 256;

export interface Segment {
  name: string;
  writtenAt: number;
  pid: number;
}

const SEGMENT_NAME = /^(\d{15})-(\d+)-\d+\.json$/;
const BLOCK_BYTES = 4096;
const RECOUNT_AFTER_MS = 10_000;
const FILES_AT_ONCE = 200;

/** Shedding goes below the cap, so that it is not needed again at the next write. */
const SHED_TO = 0.8;

/** Kept free for how runs ended, and for the count of what they lost. */
const reserveOf = (capBytes: number): number => Math.max(capBytes / 20, Math.min(capBytes / 2, 2 * BLOCK_BYTES));

/** Even a short file takes a whole block of the disk. */
const onDisk = (bytes: number): number => Math.ceil(bytes / BLOCK_BYTES) * BLOCK_BYTES;

const serialise = (parts: Part[]): string => JSON.stringify({ version: SPOOL_VERSION, parts });

let written = 0;

export class Spool {
  readonly folder: string;
  /** Of `bytes`, what is on its way to the server just now. */
  leavingBytes = 0;
  private counted = { bytes: 0, at: 0 };
  private readonly alreadyLean = new Set<string>();

  constructor(
    home: string,
    readonly capBytes: number,
  ) {
    this.folder = path.join(home, 'spool');
  }

  /** Oldest first. */
  list(): Segment[] {
    const names = fs.existsSync(this.folder) ? fs.readdirSync(this.folder).sort() : [];
    return names.flatMap((name) => {
      const [, writtenAt, pid] = SEGMENT_NAME.exec(name) ?? [];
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
      if ((index + 1) % FILES_AT_ONCE === 0) await setImmediate();
    }
    this.counted = { bytes, at: Date.now() };
    return bytes;
  }

  /** As last measured. */
  get bytes(): number {
    return this.counted.bytes;
  }

  /** What is held up. A little may be only another agent's, and would be shown as backlog long after it was delivered. */
  get waitingBytes(): number {
    const bytes = Math.max(0, this.bytes - this.leavingBytes);
    if (bytes === 0 || this.bytes > FILES_AT_ONCE * BLOCK_BYTES) return bytes;
    try {
      const waiting = this.list().filter(
        ({ pid, writtenAt }) => pid === process.pid || Date.now() - writtenAt > RECOUNT_AFTER_MS,
      );
      return Math.max(0, waiting.reduce((all, { name }) => all + this.sizeOf(name), 0) - this.leavingBytes);
    } catch {
      return bytes;
    }
  }

  sizeOf(name: string): number {
    return onDisk(fs.statSync(path.join(this.folder, name), { throwIfNoEntry: false })?.size ?? 0);
  }

  /** Nothing, if another agent has delivered it meanwhile. */
  read(name: string): Part[] {
    return readVersioned<{ version: number; parts: Part[] }>(path.join(this.folder, name), SPOOL_VERSION)?.parts ?? [];
  }

  /** At the cap, older content goes first and then this part's own. With no content left it throws. */
  async write(part: Part, { useReserve = false } = {}): Promise<string> {
    await this.measure();
    const room = this.capBytes - (useReserve ? 0 : reserveOf(this.capBytes));
    const fits = (text: string): boolean => this.bytes + onDisk(Buffer.byteLength(text)) <= room;
    let text = serialise([part]);
    if (!fits(text)) await this.shed();
    if (!fits(text)) text = serialise([leanPart(part)]);
    if (!fits(text)) throw new Error('the spool is at its cap');

    const name = `${String(Date.now()).padStart(15, '0')}-${process.pid}-${String(written++).padStart(9, '0')}.json`;
    await writePrivately(path.join(this.folder, name), text);
    this.counted.bytes += onDisk(Buffer.byteLength(text));
    return name;
  }

  async remove(name: string): Promise<void> {
    this.counted.bytes = Math.max(0, this.counted.bytes - this.sizeOf(name));
    this.alreadyLean.delete(name);
    await fs.promises.rm(path.join(this.folder, name), { force: true });
  }

  /** Keeps a file that cannot be delivered, where it no longer holds up the others. */
  async setAside(name: string): Promise<string> {
    const target = path.join(this.folder, `${name}.unreadable`);
    await fs.promises.rename(path.join(this.folder, name), target);
    return target;
  }

  private async shed(): Promise<void> {
    for (const { name } of this.list()) {
      if (this.counted.bytes <= (this.capBytes - reserveOf(this.capBytes)) * SHED_TO) return;
      if (this.alreadyLean.has(name)) continue;
      this.alreadyLean.add(name);
      const before = this.sizeOf(name);
      if (before <= BLOCK_BYTES) continue;
      try {
        const parts = this.read(name);
        if (parts.length > 0) await writePrivately(path.join(this.folder, name), serialise(parts.map(leanPart)));
        this.counted.bytes -= before - this.sizeOf(name);
      } catch {
        // Whoever delivers it reports an unreadable file.
      }
    }
  }
}
