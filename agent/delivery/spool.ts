// The spool keeps undelivered parts on disk. Each part has its own file, so any number of agents can share the folder
// without a lock. At worst two of them deliver the same file, which the server counts once.
import fs from 'node:fs';
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { Part } from '@/lib/wire/batch';
import { tryRead, warnOnce } from '../errors';
import { readVersioned, writePrivately } from '../host/home';
import { type ServerIdentity, sharesTag } from './destination';
import { partWithoutContent } from './parts';

const SPOOL_VERSION = 1;
export const DEFAULT_SPOOL_MB = 256;

export interface SpoolFile {
  name: string;
  writtenAt: number;
  pid: number;
  /** These identify the server that the file is for. With none, it goes to whichever server is set up. */
  tags: string[];
}

interface StoredParts {
  version: number;
  server?: string;
  parts: Part[];
}

const FILE_NAME = /^(\d{15})-(\d+)-\d+((?:\.[\da-f]+)*)\.json$/;
const BLOCK_BYTES = 4096;
const RECOUNT_AFTER_MS = 10_000;
const FILES_PER_TICK = 200;

/** A full spool is shrunk to this share of its room, so that the next write does not fill it again. */
const SHRINK_TO = 0.8;

/** This much is kept free to record how runs ended and how many events they lost. */
const reserveOf = (capBytes: number): number => Math.max(capBytes / 20, Math.min(capBytes / 2, 2 * BLOCK_BYTES));

/** Even a short file takes a whole block of the disk. */
const onDisk = (bytes: number): number => Math.ceil(bytes / BLOCK_BYTES) * BLOCK_BYTES;

const serialise = (parts: Part[], server?: string): string =>
  JSON.stringify({ version: SPOOL_VERSION, server, parts } satisfies StoredParts);

let fileCounter = 0;

export class Spool {
  readonly folder: string;
  /** This is the part of `bytes` that is being sent right now. */
  inFlightBytes = 0;
  private counted = { bytes: 0, otherServersBytes: 0, at: 0 };
  private readonly alreadyStripped = new Set<string>();
  private readonly warnOnce = warnOnce();

  constructor(
    home: string,
    readonly capBytes: number,
    name: 'spool' | 'refused' = 'spool',
    private readonly identifyServer: () => ServerIdentity | undefined = () => undefined,
  ) {
    this.folder = path.join(home, name);
  }

  /** Lists the spool's files, oldest first. */
  list(): SpoolFile[] {
    const names = fs.existsSync(this.folder) ? fs.readdirSync(this.folder).sort() : [];
    return names.flatMap((name) => {
      const [, writtenAt, pid, tags = ''] = FILE_NAME.exec(name) ?? [];
      return writtenAt ? { name, writtenAt: Number(writtenAt), pid: Number(pid), tags: tags.split('.').slice(1) } : [];
    });
  }

  /** Lists the files that may go to the server that is set up now. */
  listDeliverable(): SpoolFile[] {
    const files = this.list();
    const server = files.length > 0 ? this.identifyServer() : undefined;
    return files.filter(({ tags }) => !server || tags.length === 0 || sharesTag(tags, server.tags));
  }

  /** Returns the addresses of the other servers that files are waiting for. */
  otherServers(): string[] {
    const deliverable = new Set(this.listDeliverable().map(({ tags }) => tags.join()));
    const oneOfEach = new Map(this.list().map(({ name, tags }) => [tags.join(), name]));
    const names = [...oneOfEach].flatMap(([tags, name]) => (deliverable.has(tags) ? [] : name));
    return [...new Set(names.flatMap((name) => tryRead(() => this.readFile(name))?.server ?? []))];
  }

  /** Other agents write here too, so the folder is measured again now and then. */
  async measure(): Promise<number> {
    if (Date.now() - this.counted.at <= RECOUNT_AFTER_MS) return this.counted.bytes;
    const [files, deliverable] = [this.list(), new Set(this.listDeliverable().map(({ name }) => name))];
    let [bytes, otherServersBytes] = [0, 0];
    for (const [index, { name }] of files.entries()) {
      const size = this.sizeOf(name);
      bytes += size;
      if (!deliverable.has(name)) otherServersBytes += size;
      // A full spool has thousands of files, and a command's output must keep flowing.
      if ((index + 1) % FILES_PER_TICK === 0) await setImmediate();
    }
    this.counted = { bytes, otherServersBytes, at: Date.now() };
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
    const bytes = Math.max(0, this.bytes - this.counted.otherServersBytes - this.inFlightBytes);
    if (bytes === 0 || this.bytes > FILES_PER_TICK * BLOCK_BYTES) return bytes;
    try {
      const waiting = this.listDeliverable().filter(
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
    return this.readFile(name)?.parts ?? [];
  }

  /**
   * At the cap, this drops the content of older files and then of this part. It throws if the part still does not fit.
   */
  async write(part: Part, { useReserve = false } = {}): Promise<string> {
    await this.measure();
    const room = this.capBytes - (useReserve ? 0 : reserveOf(this.capBytes));
    const fits = (text: string): boolean => this.bytes + onDisk(Buffer.byteLength(text)) <= room;
    const server = this.identifyServer();
    let text = serialise([part], server?.url);
    if (!fits(text)) {
      this.warnOnce(`${this.folder} is full, so waiting events lose their content. RUNVIGIL_SPOOL_MB sets its size.`);
      await this.dropOldContent();
    }
    if (!fits(text)) text = serialise([partWithoutContent(part)], server?.url);
    if (!fits(text)) throw new Error('the spool is at its cap');

    const id = `${String(Date.now()).padStart(15, '0')}-${process.pid}-${String(fileCounter++).padStart(9, '0')}`;
    const name = [id, ...(server?.tags ?? []), 'json'].join('.');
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

  private readFile(name: string): StoredParts | undefined {
    return readVersioned<StoredParts>(path.join(this.folder, name), SPOOL_VERSION);
  }

  private async dropOldContent(): Promise<void> {
    for (const { name } of this.list()) {
      if (this.counted.bytes <= (this.capBytes - reserveOf(this.capBytes)) * SHRINK_TO) return;
      if (this.alreadyStripped.has(name)) continue;
      this.alreadyStripped.add(name);
      const before = this.sizeOf(name);
      if (before <= BLOCK_BYTES) continue;
      try {
        const { parts = [], server } = this.readFile(name) ?? {};
        if (parts.length > 0)
          await writePrivately(path.join(this.folder, name), serialise(parts.map(partWithoutContent), server));
        this.counted.bytes -= before - this.sizeOf(name);
      } catch {
        // An unreadable file is reported later, by the agent that tries to deliver it.
      }
    }
  }
}
