// Shows one request on the dashboard and waits for its answer. Each request has a source and a secret of its own, so an
// answer can reach no other.
import { randomUUID } from 'node:crypto';
import { requestWait } from '@/lib/stream/messages/waits';
import { protectContext } from '@/lib/stream/privacy';
import { list, name, text } from '@/lib/stream/raw';
import { decisionFor, type ToolRequest } from '@/lib/stream/requests';
import type { Part } from '@/lib/wire/batch';
import { POLL_HOLD_MS } from '@/lib/wire/control';
import type { Command } from '@/lib/wire/control-poll';
import { isAnswerType, type WaitOutcome } from '@/lib/wire/waits';
import type { Agent } from '../agent';
import { delayAfter, isRetryable, pause } from '../delivery/backoff';
import { Observer } from '../delivery/observer';
import type { Post } from '../delivery/post';
import { locator } from '../host/project';
import { CommandPoller } from './command-poller';

const HEARTBEAT_MS = 2000;
const GIVE_UP_AFTER_MS = 5000;
const MAX_BACKOFF_STEPS = 4;

/** The CLI goes on only when a hook has exited, so the report of the outcome gets little time. */
const REPORT_TIMEOUT_MS = 1000;

/** A connection can die without closing, and the next poll must still come before the answer expires. */
const POLL_TIMEOUT_MS = POLL_HOLD_MS + GIVE_UP_AFTER_MS;

const withPollTimeout =
  (post: Post): Post =>
  (path, body, signal) =>
    post(path, body, AbortSignal.any([AbortSignal.timeout(POLL_TIMEOUT_MS), ...(signal ? [signal] : [])]));

interface Settled {
  outcome: WaitOutcome;
  commandId?: string;
  /** This is the CLI's form of the dashboard's answer. */
  decision?: object;
}

export interface ApprovalOptions {
  sessionId: string;
  cwd?: string;
  /** It is unset if the kind of process that asks is not known. */
  isUnattended?: boolean;
  /** Returns true while someone else can answer too. Only then does the request outlast an outage of the server. */
  isAskedElsewhere(): boolean;
}

export class Approval {
  private readonly settled = new AbortController();
  private result: Settled = { outcome: 'withdrawn' };

  constructor(
    private readonly agent: Agent,
    private readonly request: ToolRequest,
    private readonly options: ApprovalOptions,
  ) {}

  /** Takes the request off the dashboard. The first call or answer decides. */
  cancel(outcome: 'elsewhere' | 'withdrawn'): void {
    this.settle({ outcome });
  }

  /** Calls `onDecision` if the dashboard answers. In every other case it returns without deciding anything. */
  async ask(onDecision: (decision: object) => void): Promise<void> {
    const { agent, options } = this;
    if (!agent.post) return;
    const [id, askedAt, poller] = [randomUUID(), Date.now(), new CommandPoller(withPollTimeout(agent.post))];
    // Nobody can decide on a request without reading it, so `--content none` does not apply.
    const privacy = { ...agent.privacy, content: 'full' as const };
    const observer = new Observer({ ...agent, privacy }, id, options.sessionId, poller.hash);
    const context = protectContext(locator({ project: agent.project })(options.cwd), privacy);
    const wait = requestWait(id, this.request, { isAnswerable: true, isUnattended: options.isUnattended });
    const opening = observer.begin(wait, askedAt, context);

    void poller.listen(id, (command, ageMs) => this.settle(this.read(command, id, ageMs)), this.settled.signal);
    await this.keepOpen(opening, observer.heartbeat());
    const { outcome, commandId, decision } = this.result;
    if (decision) onDecision(decision);
    const end = observer.end({ meta: { kind: 'wait_end', id, outcome, commandId } }, Math.max(askedAt, Date.now()));
    await agent.client.sendOrFail([end], { signal: AbortSignal.timeout(REPORT_TIMEOUT_MS) }).catch(() => undefined);
  }

  private settle(result: Settled): void {
    if (!this.settled.signal.aborted) this.result = result;
    this.settled.abort();
  }

  /** An answer that is late, is for another request or does not fit this one decides nothing. */
  private read(command: Partial<Command>, id: string, ageMs: number): Settled {
    const { type } = command;
    const commandId = name(command.id);
    if (!isAnswerType(type) || command.request !== id || !(Number(command.validForMs) > ageMs))
      return { outcome: 'withdrawn', commandId };
    const answers = list(command.answers).flatMap((answer) => text(answer) ?? []);
    const decision = decisionFor(this.request, { type, text: text(command.text), answers });
    return { outcome: decision ? type : 'withdrawn', commandId, decision };
  }

  /** Sends the request and then heartbeats, until it is settled, the server says that it is over, or the server is away. */
  private async keepOpen(opening: Part, heartbeat: Part): Promise<void> {
    const { signal } = this.settled;
    let [next, heardAt, failures] = [opening, performance.now(), 0];
    const timeLeftMs = (): number =>
      this.options.isAskedElsewhere() ? GIVE_UP_AFTER_MS : Math.ceil(heardAt + GIVE_UP_AFTER_MS - performance.now());
    while (!signal.aborted) {
      const limitMs = timeLeftMs();
      if (limitMs <= 0) return this.cancel('withdrawn');
      let delayMs = HEARTBEAT_MS;
      try {
        const { atRest, rejected } = await this.agent.client.sendOrFail([next], {
          signal: AbortSignal.any([signal, AbortSignal.timeout(limitMs)]),
        });
        // The first reply is ignored, because the request can arrive ahead of the turn that it belongs to.
        if (rejected.length > 0 || (next === heartbeat && atRest.length > 0)) return this.cancel('withdrawn');
        [next, heardAt, failures] = [heartbeat, performance.now(), 0];
      } catch (error) {
        if (!isRetryable(error)) return this.cancel('withdrawn');
        delayMs = delayAfter(Math.min(++failures, MAX_BACKOFF_STEPS), error);
      }
      await pause(Math.min(delayMs, Math.max(0, timeLeftMs())), signal);
    }
  }
}
