// Follows the prompt that the CLI shows beside a hook. The CLI does not tell a hook that the prompt has been answered,
// but its session file shows it.
import { type CliProcess, processStateOf } from '../host/session-files';

/** The CLI starts a hook and shows its prompt at about the same time, so a much older prompt is another request's. */
const EARLIEST_PROMPT_MS = 1000;

/** A prompt stays in the file for a moment after its own hook has exited, and the next hook must not take it. */
const SETTLE_MS = 500;

export interface HookProcess {
  parent: number;
  startedAt: number;
  /** Returns false while an earlier hook of the same session is waiting. */
  isFirst(): boolean;
}

export class CliPrompt {
  private shownBy?: CliProcess;
  /** This prompt has been shown since this hook became the first. It counts as the hook's own from `ownFrom`. */
  private candidate?: { statusAt: number; ownFrom: number; isOwn?: boolean };

  constructor(private readonly hook: HookProcess) {}

  get wasShown(): boolean {
    return this.shownBy !== undefined;
  }

  /** Takes the session's files, and returns how the request has ended if it has. */
  check(files: CliProcess[], now: number): 'elsewhere' | 'withdrawn' | undefined {
    // A killed process leaves its file behind, and a second process can have the same session open.
    const running = files.filter((file) => processStateOf(file) === 'running');
    const parent = running.find(({ pid }) => pid === this.hook.parent);
    this.shownBy ??= (parent ? [parent] : running).find(({ waitsFor }) => waitsFor);
    if (!this.shownBy) return undefined;
    if (processStateOf(this.shownBy) === 'gone') return 'withdrawn';
    const file = running.find(({ pid }) => pid === this.shownBy?.pid);
    if (!file) return undefined;
    return !file.waitsFor || this.isReplaced(file, now) ? 'elsewhere' : undefined;
  }

  /** One prompt can follow another between two checks, and then only the time of the status changes. */
  private isReplaced({ statusAt }: CliProcess, now: number): boolean {
    if (statusAt === undefined) return false;
    if (this.candidate?.isOwn) return statusAt !== this.candidate.statusAt;
    if (statusAt < this.hook.startedAt - EARLIEST_PROMPT_MS || !this.hook.isFirst()) this.candidate = undefined;
    else if (statusAt === this.candidate?.statusAt) this.candidate.isOwn = now >= this.candidate.ownFrom;
    else this.candidate = { statusAt, ownFrom: now + SETTLE_MS };
    return false;
  }
}
