import path from 'node:path';
import type { Part } from '@/lib/wire/batch';
import { HEARTBEAT_MS } from '@/lib/wire/limits';
import type { Agent } from '../agent';
import { DeliveryError } from '../delivery/failure';
import { Observer } from '../delivery/observer';
import { stableId } from '../host/identity';
import { type CliProcess, processStateOf, sessionFilesBeside } from '../host/session-files';

/** One CLI process in one session. */
interface Tracked {
  file: CliProcess;
  /** Its file could not be read in the last round. */
  wasMissing?: boolean;
  wait?: Observer;
  hasEnded?: boolean;
}

const keyOf = ({ sessionId, pid, processStart = '' }: CliProcess): string =>
  stableId(sessionId, String(pid), processStart);

/**
 * Reports from the CLI's session files when a session waits for a person, and when its process ends. A transcript shows
 * neither. Only sessions whose transcript is being followed are reported.
 */
export class SessionTracker {
  private readonly projectFolders = new Set<string>();
  private readonly sessionIds = new Set<string>();
  private readonly tracked = new Map<string, Tracked>();
  private unsent: Part[] = [];
  private heartbeatAt = 0;

  constructor(private readonly agent: Pick<Agent, 'privacy' | 'tags'>) {}

  /** A session's transcript is `projects/FOLDER/SESSION.jsonl`. Any other file is ignored. */
  follow(file: string): void {
    const projects = path.dirname(path.dirname(file));
    if (path.basename(projects) !== 'projects' || !file.endsWith('.jsonl')) return;
    this.projectFolders.add(projects);
    this.sessionIds.add(path.basename(file, '.jsonl'));
  }

  /** Call this before the transcripts are read, so that a process's last rows are delivered before its end. */
  look(now: number): void {
    const files = [...this.projectFolders].flatMap(sessionFilesBeside);
    const found = new Map(
      files.filter(({ sessionId }) => this.sessionIds.has(sessionId)).map((file) => [keyOf(file), file]),
    );
    for (const [key, file] of found) this.tracked.set(key, { ...this.tracked.get(key), file, wasMissing: false });
    for (const [key, tracked] of this.tracked) {
      if (!tracked.hasEnded) this.update(key, tracked, found.has(key), files, now);
      if (tracked.hasEnded && !found.has(key)) this.tracked.delete(key);
    }
  }

  /** If this throws, the same reports are sent the next time. */
  async deliver(send: (parts: Part[]) => Promise<unknown>, now: number): Promise<void> {
    const isDue = Math.abs(now - this.heartbeatAt) >= HEARTBEAT_MS;
    const heartbeats = isDue ? [...this.tracked.values()].flatMap(({ wait }) => wait?.heartbeat() ?? []) : [];
    if (this.unsent.length + heartbeats.length === 0) return;
    await send([...this.unsent, ...heartbeats]).catch((error: unknown) => {
      // An older server refuses these reports, which must not hold up the transcripts.
      if (!(error instanceof DeliveryError) || error.kind !== 'refused') throw error;
    });
    this.unsent = [];
    if (isDue) this.heartbeatAt = now;
  }

  private update(key: string, tracked: Tracked, isFound: boolean, files: CliProcess[], now: number): void {
    const { file } = tracked;
    const state = processStateOf(file);
    if (state === 'unknown') {
      tracked.hasEnded = !isFound;
      return;
    }
    // After `/clear` or `/resume`, the same process writes another session's id in its file.
    const hasMovedOn =
      !isFound && files.some(({ pid, processStart }) => pid === file.pid && processStart === file.processStart);
    if (state === 'gone' || hasMovedOn) {
      this.setWait(tracked, undefined, now);
      tracked.hasEnded = true;
      const isResumed = files.some((other) => other.sessionId === file.sessionId && processStateOf(other) !== 'gone');
      // A process exits only once, but it can leave the same session many times.
      const id = hasMovedOn ? stableId(key, String(now)) : key;
      if (!isResumed)
        this.unsent.push(new Observer(this.agent, id, file.sessionId).end({ meta: { kind: 'process_end' } }, now));
    } else if (isFound || tracked.wasMissing) {
      this.setWait(tracked, isFound ? file : undefined, now);
    }
    // A file is unreadable for a moment while the CLI writes it, so one miss changes nothing.
    tracked.wasMissing = !isFound;
  }

  private setWait(tracked: Tracked, file: CliProcess | undefined, now: number): void {
    const { waitsFor, statusAt, isUnattended } = file ?? {};
    // The id is the same after a restart of the agent, so the wait is not counted twice.
    const id = waitsFor && statusAt ? stableId(keyOf(tracked.file), String(statusAt)) : undefined;
    if (id === tracked.wait?.id) return;
    const at = Math.min(statusAt ?? now, now);
    if (tracked.wait)
      this.unsent.push(tracked.wait.end({ meta: { kind: 'wait_end', id: tracked.wait.id, outcome: 'elsewhere' } }, at));
    tracked.wait = id === undefined ? undefined : new Observer(this.agent, id, tracked.file.sessionId);
    if (tracked.wait && waitsFor)
      this.unsent.push(tracked.wait.begin({ meta: { kind: 'wait', id, waitsFor, isUnattended } }, at));
  }
}
