import fs from 'node:fs';
import path from 'node:path';
import { Backdater } from '@/lib/stream/backdate';
import { isInit } from '@/lib/stream/pace';
import { type Message, sessionIdOf } from '@/lib/stream/raw';
import { type Checkpoint, StreamReader } from '@/lib/stream/reader';
import type { WireEvent } from '@/lib/wire/event';
import type { MetaOf } from '@/lib/wire/meta';
import type { Agent } from '../agent';
import { pause } from '../delivery/backoff';
import { Shipper } from '../delivery/shipper';
import { messageOf, tryRead, warnOnce } from '../errors';
import { statOf } from '../files/stat';
import { detectCi } from '../host/ci';
import { type Env, randomId } from '../host/home';
import { locator } from '../host/project';
import { closeTimeoutOf } from './recorder';
import { type RunningSession, SessionFinder } from './session-finder';

const READ_INTERVAL_MS = 1000;

/** A new process has this long to show on stdout, in which case its transcript is not needed. */
const READ_AFTER_MS = 1500;

/** The CLI may still write to its transcript after it has removed its process file. */
const KEEP_READING_MS = 5000;

/** The finder reports a running session several times within this time. */
const RUNNING_IF_SEEN_MS = 500;

interface Followed extends RunningSession {
  seenAt: number;
  transcript?: string;
}

/** Transcripts are stored by working folder, under a name whose spelling differs between releases. */
function findTranscript({ configFolder, sessionId }: RunningSession): string | undefined {
  const projects = path.join(configFolder, 'projects');
  return tryRead(() => fs.readdirSync(projects))
    ?.map((project) => path.join(projects, project, `${sessionId}.jsonl`))
    .find(statOf);
}

function subagentTranscriptsOf(transcript: string): string[] {
  const folder = path.join(transcript.replace(/\.jsonl$/, ''), 'subagents');
  const names = tryRead(() => fs.readdirSync(folder, { recursive: true, encoding: 'utf8' })) ?? [];
  return names.filter((name) => /^agent-.*\.jsonl$/.test(path.basename(name))).map((name) => path.join(folder, name));
}

/**
 * Records the Claude Code runs that a script starts, from their transcripts, as one source that ends with the script. It
 * catches its own errors, so that the script is never affected.
 */
export class TranscriptRecorder {
  onMessage?: (message: Message) => void;
  private readonly sourceId = randomId();
  private readonly followed = new Map<string, Followed>();
  /** This holds the time at which each session last began a turn on the script's stdout. */
  private readonly streamedAt = new Map<string | undefined, number>();
  /** These outlive a process, so that a loop that continues one session sends each row once. */
  private readonly checkpoints = new Map<string, Checkpoint>();
  /** `performance.timeOrigin` says the same, but loading it would hold up the command's first output. */
  private readonly startedAt = Math.floor(Date.now() - process.uptime() * 1000);
  private readonly stopped = new AbortController();
  private readonly finder: SessionFinder;
  private readonly reading: Promise<void>;
  private readonly warnOnce = warnOnce();
  private shipper?: Shipper;
  private position = 0;
  private skippedLines = 0;

  constructor(
    private readonly agent: Agent,
    private readonly env: Env,
    commandPid: number,
    private readonly controlHash?: string,
  ) {
    this.finder = new SessionFinder(commandPid, env, this.startedAt, (running) => this.follow(running));
    this.reading = this.readUntilStopped();
  }

  get sawSession(): boolean {
    return this.shipper !== undefined;
  }

  /** Call this with each message on the script's stdout. */
  noteStreamed(message: Message): void {
    if (isInit(message)) this.streamedAt.set(sessionIdOf(message), Date.now());
  }

  /** Reads the transcripts to their ends. */
  async finish(): Promise<void> {
    this.finder.close();
    this.stopped.abort();
    await this.reading;
    for (const session of this.followed.values()) await this.readSession(session);
  }

  /** A transcript does not say that Runvigil stopped its run, so this tells the sessions that were running at `at`. */
  async noteStop(meta: MetaOf<'control'>, at: number): Promise<void> {
    for (const { transcript, seenAt, isNested, sessionId } of this.followed.values()) {
      const from = transcript && this.checkpoints.get(transcript);
      if (!from || isNested || seenAt < at - RUNNING_IF_SEEN_MS) continue;
      await this.ship(this.readerFrom(from).insert({ meta }, `stop-${this.sourceId}-${sessionId}`, Date.now()));
    }
  }

  async close(): Promise<void> {
    await this.shipper?.close(closeTimeoutOf(this.env));
  }

  stopWaiting(): void {
    this.shipper?.cancel();
  }

  private follow(running: RunningSession[]): void {
    for (const session of running) {
      const key = `${session.pid} ${session.sessionId}`;
      const followed = this.followed.get(key) ?? { ...session, seenAt: 0 };
      followed.seenAt = Date.now();
      this.followed.set(key, followed);
    }
  }

  private async readUntilStopped(): Promise<void> {
    while (!this.stopped.signal.aborted) {
      const now = Date.now();
      for (const [key, session] of this.followed) {
        if (now - session.startedAt >= READ_AFTER_MS) await this.readSession(session);
        if (now - session.seenAt >= KEEP_READING_MS) this.followed.delete(key);
      }
      await pause(READ_INTERVAL_MS, this.stopped.signal);
    }
  }

  private async readSession(session: Followed): Promise<void> {
    const streamedAt = this.streamedAt.get(session.sessionId) ?? 0;
    if (streamedAt >= session.startedAt && streamedAt <= session.seenAt) return;
    session.transcript ??= findTranscript(session);
    if (!session.transcript) return;
    // The main transcript is read last, because its last row is a total that includes the subagents.
    for (const file of [...subagentTranscriptsOf(session.transcript), session.transcript])
      await this.readFile(file, session).catch((error) => this.warnOnce(`Cannot read ${file}: ${messageOf(error)}`));
  }

  private readerFrom(from: Checkpoint | undefined): StreamReader {
    const { privacy, project } = this.agent;
    return new StreamReader({ privacy, locate: locator({ project }) }, from);
  }

  /** A nested run's rows are not sent, but count toward this command's limits. */
  private async readFile(file: string, { isNested }: Followed): Promise<void> {
    const from = this.checkpoints.get(file);
    const start = from?.offset ?? 0;
    if ((statOf(file)?.size ?? 0) <= start) return;
    const reader = this.readerFrom(from);
    reader.onMessage = this.onMessage;
    const backdater = new Backdater();
    const ship = (events: WireEvent[]): Promise<void> => this.ship(isNested ? [] : backdater.apply(events));
    for await (const chunk of fs.createReadStream(file, { start })) await ship(reader.push(chunk, Date.now()));
    await ship(reader.pause(Date.now()));
    this.skippedLines += reader.checkpoint.skippedLines - (from?.skippedLines ?? 0);
    this.checkpoints.set(file, reader.checkpoint);
  }

  /** A resumed session's earlier rows are needed for its cost, but their text may be a person's own conversation. */
  private withoutEarlierContent(event: WireEvent): WireEvent {
    return event.content && event.at < this.startedAt ? { ...event, content: undefined, withheld: 'setting' } : event;
  }

  private async ship(events: WireEvent[]): Promise<void> {
    if (events.length === 0) return;
    const { client, spool, tags, sourceIds } = this.agent;
    if (!this.shipper) sourceIds.push(this.sourceId);
    this.shipper ??= new Shipper(client, spool, () => ({
      ...tags,
      id: this.sourceId,
      kind: 'child',
      controlHash: this.controlHash,
      history: false,
      historyBefore: this.startedAt,
      ciUrl: detectCi(this.env)?.url,
      skippedLines: this.skippedLines,
    }));
    this.shipper.add(events.map((event) => ({ ...this.withoutEarlierContent(event), position: this.position++ })));
    await this.shipper.backpressure();
  }
}
