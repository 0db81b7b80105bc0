import type { Translation } from '@/lib/stream/messages/translation';
import type { Message } from '@/lib/stream/raw';
import { StreamReader } from '@/lib/stream/reader';
import type { WireEvent } from '@/lib/wire/event';
import { placeholderSessionId } from '@/lib/wire/placeholder';
import type { Agent } from '../agent';
import { Shipper } from '../delivery/shipper';
import { messageOf, warnOnce } from '../errors';
import { detectCi } from '../host/ci';
import { type Env, randomId } from '../host/home';
import { locator } from '../host/project';
import { LiveTyping } from './live-typing';

const PATIENCE_MS = 5000;

/** A CI machine's spool is destroyed with it. */
const PATIENCE_IN_CI_MS = 60_000;

export interface RecorderOptions {
  kind: 'child' | 'pipe';
  takesInput?: boolean;
  controlHash?: string;
  cwd?: string;
  now?: () => number;
}

function currentFolder(): string {
  try {
    return process.cwd();
  } catch {
    // It was deleted.
    return '';
  }
}

/** Turns a live output into events and ships them. Whatever goes wrong in here, the output's owner never notices. */
export class Recorder {
  readonly sourceId = randomId();
  onMessage?: (message: Message) => void;
  private readonly reader: StreamReader;
  private readonly shipper: Shipper;
  private readonly patienceMs: number;
  private readonly now: () => number;
  private readonly say = warnOnce();

  constructor(
    agent: Agent,
    env: Env,
    { kind, takesInput, controlHash, cwd = currentFolder(), now = Date.now }: RecorderOptions,
  ) {
    this.now = now;
    const ci = detectCi(env);
    const locate = locator({ project: agent.project, live: { cwd, branch: ci?.branch } });
    this.patienceMs = ci ? PATIENCE_IN_CI_MS : PATIENCE_MS;
    this.reader = new StreamReader({ privacy: agent.privacy, locate });
    const { post, privacy } = agent;
    const typing = post && privacy.content !== 'none' ? new LiveTyping(post, privacy.patterns) : undefined;
    this.reader.onMessage = (message) => {
      typing?.read(message);
      this.onMessage?.(message);
    };
    this.shipper = new Shipper(agent.client, agent.spool, () => ({
      ...agent.tags,
      id: this.sourceId,
      kind,
      takesInput,
      controlHash,
      history: false,
      ciUrl: ci?.url,
      skippedLines: this.reader.skippedLines,
    }));
  }

  get sawSession(): boolean {
    return this.reader.sawSession;
  }

  get skippedLines(): number {
    return this.reader.skippedLines;
  }

  /** Returns a promise, settled within a moment, if output comes faster than the disk takes it. */
  read(chunk: Buffer): Promise<void> | undefined {
    this.ship(() => this.reader.push(chunk, this.now()));
    return this.shipper.catchUp();
  }

  endOutput(): void {
    this.ship(() => this.reader.finishInput(this.now()));
  }

  /** Adds an event of the agent's own. One of a kind that can come twice in a run needs an `id`. */
  note(translation: Translation, id = this.sourceId): void {
    this.ship(() => this.reader.insert(translation, `${translation.meta.kind}-${id}`, this.now()));
  }

  /** Shows a command that has named no session so far. The server drops the placeholder once it does. */
  showPlaceholder(): void {
    const sessionId = placeholderSessionId(this.sourceId);
    this.ship(() => this.reader.held.map((event) => ({ ...event, sessionId })));
  }

  async close(): Promise<void> {
    this.ship(() => this.reader.end(this.now(), placeholderSessionId(this.sourceId)));
    await this.shipper.close(this.patienceMs);
  }

  stopWaiting(): void {
    this.shipper.abandon();
  }

  private ship(read: () => WireEvent[]): void {
    try {
      this.shipper.add(read());
    } catch (error) {
      this.say(`Some output could not be read: ${messageOf(error)}`);
    }
  }
}
