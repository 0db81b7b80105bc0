import fs from 'node:fs';
import path from 'node:path';
import { codeOf, messageOf, warnOnce } from '../errors';
import { statOf } from '../files/stat';
import { listUnder, type Target, targetOf } from '../files/targets';

/** Links a file that no path matches to the watched log that it may have been renamed from. */
export interface Sibling {
  of: string;
  /** This is true if the name is that log's plus a rotation suffix, and false if the two names only begin alike. */
  isRotation: boolean;
}

export interface ChangedFile {
  path: string;
  size: number;
  modifiedAt: number;
  /** This changes whenever the file may have changed. */
  stamp: string;
  /** This is set only for a file that no watched path matches. */
  sibling?: Sibling;
}

const ROTATION_SUFFIX = /(?:[.-]\d[\d_T:-]*|\.old)(?:\.gz)?$|\.gz$/;
const stemOf = (file: string): string => path.join(path.dirname(file), path.basename(file).split(/[.-]/, 1)[0] ?? '');

const MIN_SCAN_INTERVAL_MS = 2000;
const MAX_SCAN_INTERVAL_MS = 300_000;

/** Scans are spaced so that they use at most this share of a core. */
const SCAN_SHARE = 1 / 500;

/**
 * Finds the files that have changed. File system notifications make that quick, and a periodic full scan makes it
 * reliable, because notifications get lost and network file systems send none.
 */
export class Finder {
  private targets: Target[] = [];
  private readonly watchers = new Map<string, fs.FSWatcher>();
  private readonly dirtyPaths = new Set<string>();
  private readonly stamps = new Map<string, string>();
  private readonly wantedByStem = new Map<string, string>();
  private nextScanAt = 0;
  private readonly warnOnce = warnOnce();

  constructor(
    private readonly paths: string[],
    private readonly skip: string,
    private readonly onChange?: () => void,
  ) {}

  /** Returns the changed files oldest first, so that a rotated log is finished before the one that follows it. */
  changed(now: number, alsoCheck: Iterable<string>): ChangedFile[] {
    const hasNewFolder = [...this.dirtyPaths].some(
      (file) => !this.stamps.has(file) && !this.watchers.has(file) && statOf(file)?.isDirectory(),
    );
    const files = [...new Set([...this.dirtyPaths, ...alsoCheck])];
    this.dirtyPaths.clear();
    const found =
      now >= this.nextScanAt || hasNewFolder ? this.scan(now) : files.flatMap((file) => this.check(file) ?? []);
    for (const file of found) this.dirtyPaths.add(file.path);
    return found.sort((a, b) => a.modifiedAt - b.modifiedAt);
  }

  /** Until this is called, `changed` keeps returning the file. */
  markRead({ path: file, stamp }: ChangedFile): void {
    this.stamps.set(file, stamp);
  }

  /** Makes `changed` return every file again. */
  markAllUnread(): void {
    this.stamps.clear();
    this.nextScanAt = 0;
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
    const similar = this.wantedByStem.get(stemOf(file));
    return similar === undefined ? undefined : { of: similar, isRotation: false };
  }

  private check(file: string): ChangedFile | undefined {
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

  private scan(now: number): ChangedFile[] {
    const startedAt = performance.now();
    this.targets = this.paths.map(targetOf);
    const listings = this.targets.map((target) =>
      listUnder(
        target,
        this.skip,
        (folder, error) => codeOf(error) === 'ENOENT' || this.warnOnce(`${folder}: ${messageOf(error)}`),
      ),
    );
    this.syncWatchers(new Set(listings.flatMap(({ folders }) => folders)));
    const files = new Set(listings.flatMap((listing) => listing.files));
    for (const file of this.stamps.keys()) if (!files.has(file)) this.stamps.delete(file);
    for (const file of [...files, ...this.paths.map((given) => path.resolve(given))]) {
      if (this.wants(file)) this.wantedByStem.set(stemOf(file), file);
    }
    const found = [...files].flatMap((file) => this.check(file) ?? []);
    const intervalMs = (performance.now() - startedAt) / SCAN_SHARE;
    this.nextScanAt = now + Math.min(MAX_SCAN_INTERVAL_MS, Math.max(MIN_SCAN_INTERVAL_MS, intervalMs));
    return found;
  }

  private syncWatchers(folders: Set<string>): void {
    for (const [folder, watcher] of this.watchers) {
      if (folders.has(folder)) continue;
      watcher.close();
      this.watchers.delete(folder);
    }
    if (this.onChange) for (const folder of folders) if (!this.watchers.has(folder)) this.watchFolder(folder);
  }

  private watchFolder(folder: string): void {
    const drop = (): void => {
      this.watchers.get(folder)?.close();
      this.watchers.delete(folder);
      this.nextScanAt = 0;
    };
    try {
      const watcher = fs.watch(folder, (_event, name) => {
        // An event that names the folder itself means that it was removed or moved, and will send no more events.
        if (name === null || name === path.basename(folder)) drop();
        else this.dirtyPaths.add(path.join(folder, name));
        this.onChange?.();
      });
      this.watchers.set(folder, watcher.on('error', drop));
      // A file created between the scan and now sent no notification.
      for (const name of fs.readdirSync(folder)) this.dirtyPaths.add(path.join(folder, name));
    } catch (error) {
      if (codeOf(error) !== 'ENOENT')
        this.warnOnce(`Cannot watch for changes (${codeOf(error)}), so new files are found only by scanning.`);
    }
  }
}
