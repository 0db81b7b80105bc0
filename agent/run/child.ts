import { spawn } from 'node:child_process';
import fs from 'node:fs';
import type { Readable } from 'node:stream';
import { codeOf, messageOf } from '../errors';
import { inheritedDescriptors } from './descriptors';
import { makePipes } from './pipes';
import type { Ending } from './signals';

export interface Child {
  stdout?: Readable | null;
  stderr?: Readable | null;
  /** `fault` says why it never started. */
  ended: Promise<Ending & { fault?: string }>;
  kill(signal: NodeJS.Signals): void;
}

/** With the statuses that a shell gives. */
function neverStarted(command: string, error: unknown): Ending & { fault: string } {
  if (codeOf(error) === 'ENOENT') return { code: 127, fault: `${command}: command not found` };
  return { code: 126, fault: `${command}: ${codeOf(error) === 'EACCES' ? 'permission denied' : messageOf(error)}` };
}

/** The command shares our stdin and process group. With `keepTerminal` it shares our output too, which we then cannot read. */
export function startChild(command: string, args: string[], keepTerminal: boolean): Child {
  const inherited = inheritedDescriptors(args);
  const extra = Array.from({ length: Math.max(2, ...inherited) - 2 }, (_, index) =>
    inherited.includes(index + 3) ? index + 3 : 'ignore',
  );
  const pipes = keepTerminal ? undefined : makePipes();
  const fallback = keepTerminal ? 'inherit' : 'pipe';
  try {
    const child = spawn(command, args, {
      stdio: ['inherit', pipes?.[0].writeEnd ?? fallback, pipes?.[1].writeEnd ?? fallback, ...extra],
    });
    return {
      stdout: pipes?.[0].readEnd ?? child.stdout,
      stderr: pipes?.[1].readEnd ?? child.stderr,
      kill: (signal) => void child.kill(signal),
      ended: new Promise((resolve) => {
        child.on('error', (error) => child.pid === undefined && resolve(neverStarted(command, error)));
        child.on('exit', (code, signal) => resolve(signal ? { signal } : { code: code ?? 1 }));
      }),
    };
  } catch (error) {
    return { ended: Promise.resolve(neverStarted(command, error)), kill: () => undefined };
  } finally {
    for (const pipe of pipes ?? []) fs.closeSync(pipe.writeEnd);
  }
}
