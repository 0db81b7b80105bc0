import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';

/** Linux counts a process's time in hundredths of a second. */
const TICK_MS = 10;

/** Runs a process with only PATH and the given variables, so that it can never find a real home or account. */
export class Program {
  readonly child: ChildProcessWithoutNullStreams;
  readonly exited: Promise<unknown>;
  stdout = '';
  stderr = '';

  constructor([program = '', ...args]: string[], variables: Record<string, string>) {
    this.child = spawn(program, args, { env: { NODE_ENV: 'production', PATH: process.env.PATH, ...variables } });
    for (const output of ['stdout', 'stderr'] as const) {
      this.child[output].setEncoding('utf8').on('data', (text) => {
        this[output] += text;
      });
    }
    this.child.stdin.on('error', () => undefined);
    this.exited = once(this.child, 'close');
  }

  async succeeds(): Promise<string> {
    await this.exited;
    if (this.child.exitCode !== 0) throw new Error(`${this.child.spawnargs.join(' ')} failed: ${this.stderr}`);
    return this.stdout;
  }

  async kill(): Promise<void> {
    this.child.kill('SIGKILL');
    await this.exited;
  }

  /** Returns the resident memory, either now (`VmRSS`) or at its peak (`VmHWM`). */
  megabytes(which: 'VmRSS' | 'VmHWM'): number {
    return Number(new RegExp(`${which}:\\s+(\\d+)`).exec(this.proc('status'))?.[1]) / 1024;
  }

  get cpuMs(): number {
    const [user, system] = this.proc('stat').split(') ')[1]?.split(' ').slice(11, 13) ?? [];
    return (Number(user) + Number(system)) * TICK_MS;
  }

  private proc(file: string): string {
    return fs.readFileSync(`/proc/${this.child.pid}/${file}`, 'utf8');
  }
}
