import fs from 'node:fs';
import path from 'node:path';
import { codeOf, messageOf, warnOnce } from '../errors';
import { listUnder, statOf, type Target, targetOf } from '../files/targets';

export interface Sibling {
  of: string;
  /** Its name is that log's with a rotation's suffix. Otherwise the two only begin alike. */
  isRotation: boolean;
}

export interface Found {
  path: string;
  size: number;
  modifiedAt: number;
  /** Changes whenever the file may have. */
  stamp: string;
  /** For a file that was not itself asked for: the log that it may have been. */
  sibling?: Sibling;
}

const ROTATION_SUFFIX = /(?:[.-]\d[\d_T:-]*|\.old)(?:\.gz)?$|\.gz$/;
const stemOf = (file: string): string => path.join(path.dirname(file), path.basename(file).split(/[.-]/, 1)[0] ?? '');

const MIN_SCAN_INTERVAL_MS = 2000;
const MAX_SCAN_INTERVAL_MS = 300_000;

/** Scanning may take this share of a core. */
const SCAN_SHARE = 1 / 500;

/**
 * Finds the files that have changed. The system's notices make that quick, and a full scan now and then makes it sure:
 * notices get lost, and network file systems send none.
 */
export class Finder {
  private targets: Target[] = [];
  private readonly watchers = new Map<string, fs.FSWatcher>();
  private readonly suspects = new Set<string>();
  private readonly stamps = new Map<string, string>();
  private readonly wantedByStem = new Map<string, string>();
  private nextScanAt = 0;
  private readonly say = warnOnce();

  constructor(
    private readonly paths: string[],
    private readonly skip: string,
    private readonly onNotice?: () => void,
  ) {}

  /** Oldest first, so that a rotated log is finished before the one that follows it. */
  changed(now: number, alsoCheck: Iterable<string>): Found[] {
    const hasNewFolder = [...this.suspects].some(
      (file) => !this.stamps.has(file) && !this.watchers.has(file) && statOf(file)?.isDirectory(),
    );
    const files = [...new Set([...this.suspects, ...alsoCheck])];
    this.suspects.clear();
    const found =
      now >= this.nextScanAt || hasNewFolder ? this.scan(now) : files.flatMap((file) => this.check(file) ?? []);
    for (const file of found) this.suspects.add(file.path);
    return found.sort((a, b) => a.modifiedAt - b.modifiedAt);
  }

  /** Until this is called, the file is offered again. */
  markRead({ path: file, stamp }: Found): void {
    this.stamps.set(file, stamp);
  }

  has(file: string): boolean {
    return this.stamps.has(file);
  }

  close(): void {
    for (const watcher of this.watchers.values()) watcher.close();
  }

  private wants(file: string): boolean {
    return this.targets.some((target) => file.startsWith(path.join(target.root, path.sep)) && target.matches(file));
  }

  private siblingOf(file: string): Sibling | undefined {
    const original = file.replace(ROTATION_SUFFIX, '');
    if (this.wants(original)) return { of: original, isRotation: true };
    const alike = this.wantedByStem.get(stemOf(file));
    return alike === undefined ? undefined : { of: alike, isRotation: false };
  }

  private check(file: string): Found | undefined {
    const isWanted = this.wants(file);
    if (isWanted) this.wantedByStem.set(stemOf(file), file);
    const sibling = isWanted ? undefined : this.siblingOf(file);
    const stats = isWanted || sibling ? statOf(file) : undefined;
    if (!stats?.isFile()) {
      this.stamps.delete(file);
      return undefined;
    }
    const stamp = `${stats.ino} ${stats.size} ${stats.ctimeMs}`;
    if (this.stamps.get(file) === stamp) return undefined;
    return {
      path: file,
      size: stats.size,
      modifiedAt: stats.mtimeMs,
      stamp,
      sibling,
    };
  }

  private scan(now: number): Found[] {
    const began = performance.now();
    this.targets = this.paths.map(targetOf);
    const listings = this.targets.map((target) =>
      listUnder(
        target,
        this.skip,
        (folder, error) => codeOf(error) === 'ENOENT' || this.say(`${folder}: ${messageOf(error)}`),
      ),
    );
    this.follow(new Set(listings.flatMap(({ folders }) => folders)));
    const files = new Set(listings.flatMap((listing) => listing.files));
    for (const file of this.stamps.keys()) if (!files.has(file)) this.stamps.delete(file);
    for (const file of [...files, ...this.paths.map((given) => path.resolve(given))]) {
      if (this.wants(file)) this.wantedByStem.set(stemOf(file), file);
    }
    const found = [...files].flatMap((file) => this.check(file) ?? []);
    const affordable = (performance.now() - began) / SCAN_SHARE;
    this.nextScanAt = now + Math.min(MAX_SCAN_INTERVAL_MS, Math.max(MIN_SCAN_INTERVAL_MS, affordable));
    return found;
  }

  private follow(folders: Set<string>): void {
    for (const [folder, watcher] of this.watchers) {
      if (folders.has(folder)) continue;
      watcher.close();
      this.watchers.delete(folder);
    }
    if (this.onNotice) for (const folder of folders) if (!this.watchers.has(folder)) this.listenTo(folder);
  }

  private listenTo(folder: string): void {
    const drop = (): void => {
      this.watchers.get(folder)?.close();
      this.watchers.delete(folder);
      this.nextScanAt = 0;
    };
    try {
      const watcher = fs.watch(folder, (_event, name) => {
        // A folder that is removed or moved names itself, and its notices end.
        if (name === null || name === path.basename(folder)) drop();
        else this.suspects.add(path.join(folder, name));
        this.onNotice?.();
      });
      this.watchers.set(folder, watcher.on('error', drop));
      // A file made between the listing and this moment sent no notice.
      for (const name of fs.readdirSync(folder)) this.suspects.add(path.join(folder, name));
    } catch (error) {
      if (codeOf(error) !== 'ENOENT')
        this.say(`Cannot get notices of changes (${codeOf(error)}), so new files are found only by scanning.`);
    }
  }
}
