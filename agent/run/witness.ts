import { execFileSync, spawn } from 'node:child_process';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const VERDICT_WITHIN_MS = 50;
const QUIT_STATUS = 131;

function groupOf(pid: number): string | undefined {
  try {
    if (process.platform === 'linux')
      return /.*\) \S+ \d+ (\d+)/s.exec(fs.readFileSync(`/proc/${pid}/stat`, 'utf8'))?.[1];
    return execFileSync('ps', ['-o', 'pgid=', '-p', String(pid)], { encoding: 'utf8' }).trim();
  } catch {
    return undefined;
  }
}

/**
 * Tells a signal sent to our whole process group, such as Ctrl-C, from one sent to us alone. The command has had the
 * first kind already, and a second copy would cut short its orderly stop. Node cannot ask who sent a signal, so an idle
 * shell sits in the group: if it dies of the same one, that was for all. It ends with us, when its input closes.
 */
export class Witness {
  private readonly deaths = new Map<NodeJS.Signals, number>();

  constructor() {
    if (process.platform !== 'win32') this.post();
  }

  async hasReached(pid: number, signal: NodeJS.Signals): Promise<boolean> {
    if (process.platform === 'win32') return signal === 'SIGINT';
    // Some commands, such as `timeout`, move to a group of their own.
    if (groupOf(pid) !== groupOf(process.pid)) return false;
    const receivedAt = performance.now();
    await sleep(VERDICT_WITHIN_MS);
    return (this.deaths.get(signal) ?? Number.NEGATIVE_INFINITY) > receivedAt - VERDICT_WITHIN_MS;
  }

  private post(): void {
    const shell = spawn('/bin/sh', ['-c', `trap "exit ${QUIT_STATUS}" QUIT; read line`], {
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    shell.on('error', () => undefined);
    shell.on('exit', (code, signal) => {
      const cause = code === QUIT_STATUS ? 'SIGQUIT' : signal;
      if (!cause) return;
      this.deaths.set(cause, performance.now());
      this.post();
    });
  }
}
