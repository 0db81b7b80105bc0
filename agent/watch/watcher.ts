import { DAY } from '@/lib/base/time';
import { HEARTBEAT_MS } from '@/lib/wire/limits';
import type { Agent } from '../agent';
import { Batcher } from '../delivery/batcher';
import { DeliveryError } from '../delivery/failure';
import { codeOf, messageOf, warnOnce } from '../errors';
import { statOf } from '../files/stat';
import type { ChangedFile, Finder } from './finder';
import type { FileOffset, OffsetStore } from './offsets';
import { RestoreDetector, type Send } from './restore-detector';
import { SessionTracker } from './session-tracker';
import { reportOf, Tailer } from './tailer';

const PRUNE_AFTER_MS = 7 * DAY;
const KEEPING_UP_WITHIN_MS = 15_000;

/** A file with an open session is checked this often, because a network file system sends no notifications. */
const POLL_MS = 1000;

/**
 * Batches are small because each is in memory several times over, and a watcher's peak memory matters more than its
 * speed.
 */
const BATCH_BYTES = 256 * 1024;

/** With no open session, the host still sends a heartbeat this often to show that it is up. */
const IDLE_HEARTBEAT_MS = 30_000;

type WatchAgent = Pick<Agent, 'privacy' | 'project' | 'tags'>;

/**
 * Runs one round of `watch` at a time: it reads the changed files, delivers their events and sends heartbeats for quiet
 * files.
 */
export class Watcher {
  /** These sources may have an open session, so the server expects heartbeats for them. */
  private readonly openSources = new Map<string, FileOffset>();
  private readonly sourceIdByPath = new Map<string, string>();
  private readonly sessions: SessionTracker;
  private readonly detector: RestoreDetector;
  private caughtUpAt = 0;
  private polledAt = 0;
  private heartbeatAt = 0;
  private prunedAt = 0;
  private readonly warnOnce = warnOnce();
  /** This is the size of the changed files that are still to be read. */
  unreadBytes = 0;

  constructor(
    private readonly agent: WatchAgent,
    private readonly finder: Finder,
    private readonly offsets: OffsetStore,
    send: Send,
  ) {
    this.sessions = new SessionTracker(agent);
    this.detector = new RestoreDetector(send);
  }

  /** If this throws, nothing is lost: the next round reads the same files from their saved offsets. */
  async round(now: () => number): Promise<void> {
    try {
      if (this.detector.needsCheck) await this.findMissing();
      await this.deliverChanges(now);
    } catch (error) {
      if (!(error instanceof DeliveryError) || error.kind !== 'restored') throw error;
    }
  }

  private async findMissing(): Promise<void> {
    await this.detector.check(this.offsets.all);
    for (const sourceId of this.detector.missing) this.openSources.delete(sourceId);
    if (this.detector.missing.size > 0) this.finder.markAllUnread();
  }

  /** Only a log that is found is sent again, because the other offsets may be those of a watcher with another server. */
  private readonly needsResending = ({ sourceId }: FileOffset): boolean => {
    const isMissing = this.detector.missing.has(sourceId);
    if (isMissing) this.warnOnce('The server lacks events that it had, as after a restore. Sending their logs again.');
    return isMissing;
  };

  private async deliverChanges(now: () => number): Promise<void> {
    const batcher = new Batcher(this.detector.send, BATCH_BYTES);
    const tailer = new Tailer(this.agent, this.offsets, batcher, this.needsResending);
    const startedAt = now();
    const isPollDue = Math.abs(startedAt - this.polledAt) >= POLL_MS;
    if (isPollDue) this.polledAt = startedAt;
    this.sessions.look(startedAt);
    const changed = this.finder.changed(
      startedAt,
      isPollDue ? [...this.openSources.values()].map(({ path }) => path) : [],
    );
    this.unreadBytes = changed.reduce((bytes, { size }) => bytes + size, 0);
    for (const found of changed) {
      const fileOffset = await this.read(tailer, found, now());
      this.unreadBytes -= found.size;
      await batcher.add(undefined, 0, () => this.markDelivered(found, fileOffset, now()));
    }
    await batcher.flush();
    this.caughtUpAt = startedAt;
    await this.sessions.deliver(this.detector.send, startedAt);
    if (isPollDue) await this.heartbeat(startedAt);
    await this.pruneOffsets(startedAt);
  }

  private async read(tailer: Tailer, { path, sibling }: ChangedFile, now: number): Promise<FileOffset | undefined> {
    try {
      return await tailer.catchUp(path, {
        now,
        sibling,
        isKeepingUp: now - this.caughtUpAt < KEEPING_UP_WITHIN_MS,
      });
    } catch (error) {
      if (error instanceof DeliveryError) throw error;
      // The file is tried again when it changes, which includes a fix to its permissions and the end of its
      // compression.
      if (codeOf(error) !== 'ENOENT' && codeOf(error) !== 'Z_BUF_ERROR') this.warnOnce(`${path}: ${messageOf(error)}`);
      return undefined;
    }
  }

  private markDelivered(found: ChangedFile, fileOffset: FileOffset | undefined, now: number): void {
    this.finder.markRead(found);
    if (!fileOffset) return;
    this.sourceIdByPath.set(found.path, fileOffset.sourceId);
    if (fileOffset.hasEvents) this.sessions.follow(found.path);
    if (fileOffset.hasEvents && now - found.modifiedAt < DAY)
      this.openSources.set(fileOffset.sourceId, { ...fileOffset, path: found.path });
  }

  private async heartbeat(at: number): Promise<void> {
    if (at - this.heartbeatAt < (this.openSources.size > 0 ? HEARTBEAT_MS : IDLE_HEARTBEAT_MS)) return;
    const { atRest } = await this.detector.send(
      [...this.openSources.values()].map((fileOffset) => ({
        source: reportOf(this.agent, fileOffset, at),
        events: [],
      })),
    );
    this.heartbeatAt = at;
    for (const sourceId of atRest) this.openSources.delete(sourceId);
  }

  /**
   * Removes old offsets. One for a path that we do not follow may be another watcher's, so it stays while its file
   * exists.
   */
  private async pruneOffsets(now: number): Promise<void> {
    if (now - this.prunedAt < DAY) return;
    this.prunedAt = now;
    for (const path of this.sourceIdByPath.keys()) if (!this.finder.has(path)) this.sourceIdByPath.delete(path);
    const inUse = new Set(this.sourceIdByPath.values());
    for (const fileOffset of this.offsets.all) {
      if (inUse.has(fileOffset.sourceId) || now - fileOffset.savedAt < PRUNE_AFTER_MS) continue;
      if (this.finder.has(fileOffset.path) || !statOf(fileOffset.path)) await this.offsets.remove(fileOffset);
    }
  }
}
