import { DAY } from '@/lib/base/time';
import type { Part, Receipt } from '@/lib/wire/batch';
import { HEARTBEAT_MS } from '@/lib/wire/limits';
import type { Agent } from '../agent';
import { Batcher } from '../delivery/batcher';
import { DeliveryError } from '../delivery/failure';
import { codeOf, messageOf, warnOnce } from '../errors';
import { statOf } from '../files/targets';
import type { Bookmark, Bookmarks } from './bookmarks';
import type { Finder, Found } from './finder';
import { reportOf, Tailer } from './tailer';

const FORGET_AFTER_MS = 7 * DAY;
const KEEPING_UP_WITHIN_MS = 15_000;

/** A file that is open is looked at this often even with no notice, which a network file system never sends. */
const POLL_MS = 1000;

/** A batch is in memory several times over, and a watcher's peak counts for more than its speed. */
const BATCH_BYTES = 256 * 1024;

/** With no open session, the host still says now and then that it is there. */
const IDLE_HEARTBEAT_MS = 30_000;

type WatchAgent = Pick<Agent, 'privacy' | 'project' | 'tags'>;

/** One round of `watch` at a time: read what changed, deliver it, and vouch for the files that are quiet. */
export class Watcher {
  /** Sources that the server may be holding a deadline against. */
  private readonly open = new Map<string, Bookmark>();
  private readonly sourceAt = new Map<string, string>();
  private caughtUpAt = 0;
  private polledAt = 0;
  private heartbeatAt = 0;
  private tidiedAt = 0;
  private readonly say = warnOnce();
  /** The size of the changed files that are still to be read. */
  behindBytes = 0;

  constructor(
    private readonly agent: WatchAgent,
    private readonly finder: Finder,
    private readonly bookmarks: Bookmarks,
    private readonly send: (parts: Part[]) => Promise<Receipt>,
  ) {}

  /** If it throws, nothing is lost: the next round reads the same files from their bookmarks. */
  async round(now: () => number): Promise<void> {
    const batcher = new Batcher(this.send, BATCH_BYTES);
    const tailer = new Tailer(this.agent, this.bookmarks, batcher);
    const began = now();
    const polls = Math.abs(began - this.polledAt) >= POLL_MS;
    if (polls) this.polledAt = began;
    const changed = this.finder.changed(began, polls ? [...this.open.values()].map(({ path }) => path) : []);
    this.behindBytes = changed.reduce((bytes, { size }) => bytes + size, 0);
    for (const found of changed) {
      const bookmark = await this.read(tailer, found, now());
      this.behindBytes -= found.size;
      await batcher.add(undefined, 0, () => this.settle(found, bookmark, now()));
    }
    await batcher.flush();
    this.caughtUpAt = began;
    if (polls) await this.beat(began);
    await this.tidy(began);
  }

  private async read(tailer: Tailer, { path, sibling }: Found, now: number): Promise<Bookmark | undefined> {
    try {
      return await tailer.catchUp(path, {
        now,
        sibling,
        isKeepingUp: now - this.caughtUpAt < KEEPING_UP_WITHIN_MS,
      });
    } catch (error) {
      if (error instanceof DeliveryError) throw error;
      // It is tried again when it changes, which mending its permissions or finishing its compression does.
      if (codeOf(error) !== 'ENOENT' && codeOf(error) !== 'Z_BUF_ERROR') this.say(`${path}: ${messageOf(error)}`);
      return undefined;
    }
  }

  private settle(found: Found, bookmark: Bookmark | undefined, now: number): void {
    this.finder.markRead(found);
    if (!bookmark) return;
    this.sourceAt.set(found.path, bookmark.sourceId);
    if (bookmark.hasEvents && now - found.modifiedAt < DAY)
      this.open.set(bookmark.sourceId, { ...bookmark, path: found.path });
  }

  private async beat(at: number): Promise<void> {
    if (at - this.heartbeatAt < (this.open.size > 0 ? HEARTBEAT_MS : IDLE_HEARTBEAT_MS)) return;
    const { atRest } = await this.send(
      [...this.open.values()].map((bookmark) => ({ source: reportOf(this.agent, bookmark, at), events: [] })),
    );
    this.heartbeatAt = at;
    for (const sourceId of atRest) this.open.delete(sourceId);
  }

  /** A bookmark for a path that we do not follow may be another watcher's, and stays while its file does. */
  private async tidy(now: number): Promise<void> {
    if (now - this.tidiedAt < DAY) return;
    this.tidiedAt = now;
    for (const path of this.sourceAt.keys()) if (!this.finder.has(path)) this.sourceAt.delete(path);
    const inUse = new Set(this.sourceAt.values());
    for (const bookmark of this.bookmarks.all) {
      if (inUse.has(bookmark.sourceId) || now - bookmark.savedAt < FORGET_AFTER_MS) continue;
      if (this.finder.has(bookmark.path) || !statOf(bookmark.path)) await this.bookmarks.forget(bookmark);
    }
  }
}
