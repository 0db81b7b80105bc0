import { type ChildProcess, spawn } from 'node:child_process';
import fs from 'node:fs';
import type { Readable, Writable } from 'node:stream';
import { codeOf, messageOf, warn } from '../errors';
import { GroupSignalDetector } from './group-signals';
import type { Pipe } from './pipes';
import { type ExitStatus, onSignals } from './signals';

/** This variable tells which `run` is recording a process, when one `run` is started inside another. */
export const RUN_PID_VARIABLE = 'RUNVIGIL_RUN_PID';

export interface Child {
  pid?: number;
  /** This names an environment variable that the command was given and that all of its descendants inherit. */
  marker?: string;
  /** This is set only with `takeInput`. */
  stdin?: Writable | null;
  stdout?: Readable | null;
  stderr?: Readable | null;
  /** Resolves when the command exits. If it never started, `fault` says why. */
  ended: Promise<ExitStatus & { fault?: string }>;
}

/** Reports a command that could not start, with the exit code that a shell would give. */
function neverStarted(command: string, error: unknown): ExitStatus & { fault: string } {
  const isMissing = codeOf(error) === 'ENOENT';
  const fault = `${command}: ${isMissing ? 'command not found' : codeOf(error) === 'EACCES' ? 'permission denied' : messageOf(error)}`;
  warn(fault);
  return { code: isMissing ? 127 : 126, fault };
}

function forwardSignals(child: ChildProcess): void {
  onSignals(async (signal) => {
    if (child.pid !== undefined && !(await groupSignals.hasReached(child.pid, signal))) child.kill(signal);
  });
  const groupSignals = new GroupSignalDetector();
}

export interface ChildOptions {
  /** The command gets these descriptors of ours, as well as the standard three. */
  inherited: number[];
  /** These carry its stdout and stderr. Without them it gets Node's own. */
  pipes?: [Pipe, Pipe];
  /** The command writes straight to our terminal, so its output cannot be recorded. */
  keepTerminal?: boolean;
  /** The command's stdin is a pipe from the agent, and not the caller's own. */
  takeInput?: boolean;
  marker?: string;
  /** These are added to our own environment. */
  variables?: Record<string, string>;
}

/** Starts the command in our process group, and by default with our stdin. */
export function startChild(
  command: string,
  args: string[],
  { inherited, pipes, keepTerminal, takeInput, marker, variables }: ChildOptions,
): Child {
  const extra = Array.from({ length: Math.max(2, ...inherited) - 2 }, (_, index) =>
    inherited.includes(index + 3) ? index + 3 : 'ignore',
  );
  const fallback = keepTerminal ? 'inherit' : 'pipe';
  try {
    const child = spawn(command, args, {
      env: { ...process.env, ...variables, [RUN_PID_VARIABLE]: String(process.pid), ...(marker && { [marker]: '1' }) },
      stdio: [
        takeInput ? 'pipe' : 'inherit',
        pipes?.[0].writeEnd ?? fallback,
        pipes?.[1].writeEnd ?? fallback,
        ...extra,
      ],
    });
    forwardSignals(child);
    return {
      pid: child.pid,
      marker,
      stdin: child.stdin,
      stdout: pipes?.[0].readEnd ?? child.stdout,
      stderr: pipes?.[1].readEnd ?? child.stderr,
      ended: new Promise((resolve) => {
        child.on('error', (error) => child.pid === undefined && resolve(neverStarted(command, error)));
        child.on('exit', (code, signal) => resolve(signal ? { signal } : { code: code ?? 1 }));
      }),
    };
  } catch (error) {
    return { ended: Promise.resolve(neverStarted(command, error)) };
  } finally {
    for (const pipe of pipes ?? []) fs.closeSync(pipe.writeEnd);
  }
}
