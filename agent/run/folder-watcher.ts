import fs from 'node:fs';
import path from 'node:path';
import { statOf } from '../files/stat';

/** Returns the first folder on the way down to `folder` that does not exist yet. */
function firstMissing(folder: string): string | undefined {
  const parent = path.dirname(folder);
  return parent === folder || statOf(folder) ? undefined : (firstMissing(parent) ?? folder);
}

/** Reports changes in a set of folders, and their creation. Notifications can be lost, so the caller must poll too. */
export class FolderWatcher {
  private readonly watchers = new Map<string, fs.FSWatcher | undefined>();

  constructor(private readonly onChange: () => void) {}

  /** Replaces the set. Call it again after each change, because a folder may have been created. */
  watch(folders: string[]): void {
    const wanted = new Map(
      folders.map((folder) => {
        const missing = firstMissing(folder);
        return [`${folder}\0${missing}`, { folder, missing }];
      }),
    );
    for (const [key, watcher] of this.watchers) {
      if (wanted.has(key)) continue;
      watcher?.close();
      this.watchers.delete(key);
    }
    for (const [key, { folder, missing }] of wanted)
      if (!this.watchers.has(key)) this.watchers.set(key, this.start(folder, missing));
  }

  close(): void {
    this.watch([]);
  }

  private start(folder: string, missing: string | undefined): fs.FSWatcher | undefined {
    try {
      return fs
        .watch(missing ? path.dirname(missing) : folder, (_event, name) => {
          if (!missing || name === path.basename(missing)) this.onChange();
        })
        .on('error', () => undefined);
    } catch {
      // The folder may not be read, or the system has run out of watches.
      return undefined;
    }
  }
}
