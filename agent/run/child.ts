import { type ChildProcess, spawn } from 'node:child_process';
import fs from 'node:fs';
import type { Readable, Writable } from 'node:stream';
import { codeOf, messageOf, warn } from '../errors';
import { inheritedDescriptors } from './descriptors';
import { makePipes } from './pipes';
import { type Ending, onSignals } from './signals';
import { Witness } from './witness';

export interface Child {
  pid?: number;
  /** A variable that it was given, and that all which it starts inherit. */
  mark?: string;
  /** Only where it was asked for. */
  stdin?: Writable | null;
  stdout?: Readable | null;
  stderr?: Readable | null;
  /** `fault` says why it never started. */
  ended: Promise<Ending & { fault?: string }>;
}

/** With the statuses that a shell gives. */
function neverStarted(command: string, error: unknown): Ending & { fault: string } {
  const isMissing = codeOf(error) === 'ENOENT';
  const fault = `${command}: ${isMissing ? 'command not found' : codeOf(error) === 'EACCES' ? 'permission denied' : messageOf(error)}`;
  warn(fault);
  return { code: isMissing ? 127 : 126, fault };
}

function forwardSignals(child: ChildProcess): void {
  onSignals(async (signal) => {
    if (child.pid !== undefined && !(await witness.hasReached(child.pid, signal))) child.kill(signal);
  });
  const witness = new Witness();
}

interface Wiring {
  /** It shares our output, which we then cannot read. */
  keepTerminal?: boolean;
  /** Its input comes from us, and not straight from our caller. */
  takeInput?: boolean;
  mark?: string;
}

/** The command shares our process group, and by default our stdin. */
export function startChild(command: string, args: string[], { keepTerminal, takeInput, mark }: Wiring): Child {
  const inherited = inheritedDescriptors(args);
  const extra = Array.from({ length: Math.max(2, ...inherited) - 2 }, (_, index) =>
    inherited.includes(index + 3) ? index + 3 : 'ignore',
  );
  const pipes = keepTerminal ? undefined : makePipes();
  const fallback = keepTerminal ? 'inherit' : 'pipe';
  try {
    const child = spawn(command, args, {
      env: mark ? { ...process.env, [mark]: '1' } : process.env,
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
      mark,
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
