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
import { currentFolder, locator } from '../host/project';
import { LiveTyping } from './live-typing';

const CLOSE_TIMEOUT_MS = 5000;

/** The agent waits longer for the server in CI, because the spool is destroyed with the machine. */
const CI_CLOSE_TIMEOUT_MS = 60_000;

export const closeTimeoutOf = (env: Env): number => (detectCi(env) ? CI_CLOSE_TIMEOUT_MS : CLOSE_TIMEOUT_MS);

export interface RecorderOptions {
  kind: 'child' | 'pipe';
  takesInput?: boolean;
  controlHash?: string;
  cwd?: string;
  now?: () => number;
}

/**
 * Turns a command's live output into events and ships them. It catches its own errors, so that the command is never
 * affected.
 */
export class Recorder {
  readonly sourceId = randomId();
  onMessage?: (message: Message) => void;
  /** The command's process id, once it has started. */
  pid?: number;
  /** Once this returns true, the server deletes the placeholder session. */
  needsNoPlaceholder = (): boolean => false;
  private readonly reader: StreamReader;
  private readonly shipper: Shipper;
  private readonly closeTimeoutMs: number;
  private readonly now: () => number;
  private readonly warnOnce = warnOnce();

  constructor(
    agent: Agent,
    env: Env,
    { kind, takesInput, controlHash, cwd = currentFolder(), now = Date.now }: RecorderOptions,
  ) {
    this.now = now;
    agent.sourceIds.push(this.sourceId);
    const ci = detectCi(env);
    const locate = locator({ project: agent.project, live: { cwd, branch: ci?.branch } });
    this.closeTimeoutMs = closeTimeoutOf(env);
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
      pid: this.pid,
      needsNoPlaceholder: this.needsNoPlaceholder() || undefined,
      history: false,
      ciUrl: ci?.url,
      skippedLines: this.reader.skippedLines,
    }));
    // A script may be silent for a long time. Its job must not count as missed meanwhile, and a stop must find it.
    if (agent.tags.execution?.job || controlHash) this.shipper.announce();
  }

  get sawSession(): boolean {
    return this.reader.sawSession;
  }

  get skippedLines(): number {
    return this.reader.skippedLines;
  }

  /**
   * Records a chunk of output. If the disk is falling behind, it returns a promise for the caller to wait on briefly.
   */
  read(chunk: Buffer): Promise<void> | undefined {
    this.ship(() => this.reader.push(chunk, this.now()));
    return this.shipper.backpressure();
  }

  endOutput(): void {
    this.ship(() => this.reader.finishInput(this.now()));
  }

  /** Adds an event that the agent itself produces. A kind of event that can occur twice in a run needs an `id`. */
  note(translation: Translation, id = this.sourceId): void {
    this.ship(() => this.reader.insert(translation, `${translation.meta.kind}-${id}`, this.now()));
  }

  /**
   * Shows a placeholder session for a command that has not yet named its own. The server drops it once the command
   * does.
   */
  showPlaceholder(): void {
    const sessionId = placeholderSessionId(this.sourceId);
    this.ship(() => this.reader.held.map((event) => ({ ...event, sessionId })));
  }

  /** If the command named no session, its events are sent under a placeholder, or else dropped. */
  async close({ usePlaceholder = true } = {}): Promise<void> {
    this.ship(() => this.reader.end(this.now(), usePlaceholder ? placeholderSessionId(this.sourceId) : undefined));
    await this.shipper.close(this.closeTimeoutMs);
  }

  stopWaiting(): void {
    this.shipper.cancel();
  }

  private ship(read: () => WireEvent[]): void {
    try {
      this.shipper.add(read());
    } catch (error) {
      this.warnOnce(`Some output could not be read: ${messageOf(error)}`);
    }
  }
}
