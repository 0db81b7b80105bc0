import { execFileSync, spawn } from 'node:child_process';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const DETECTION_WINDOW_MS = 50;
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
 * Detects whether a signal was sent to our whole process group, as Ctrl-C is, or only to us. The command has already
 * received a group signal, and forwarding it would cut short its graceful stop. Node cannot ask who sent a signal, so
 * an idle shell runs in the group: if the same signal kills it, the whole group got it. The shell exits with us, when
 * its stdin closes.
 */
export class GroupSignalDetector {
  private readonly killedAt = new Map<NodeJS.Signals, number>();

  constructor() {
    if (process.platform !== 'win32') this.startShell();
  }

  /** Returns true if the process `pid` has received the signal that we just did. */
  async hasReached(pid: number, signal: NodeJS.Signals): Promise<boolean> {
    if (process.platform === 'win32') return signal === 'SIGINT';
    // Some commands, such as `timeout`, move to a group of their own.
    if (groupOf(pid) !== groupOf(process.pid)) return false;
    const receivedAt = performance.now();
    await sleep(DETECTION_WINDOW_MS);
    return (this.killedAt.get(signal) ?? Number.NEGATIVE_INFINITY) > receivedAt - DETECTION_WINDOW_MS;
  }

  private startShell(): void {
    const shell = spawn('/bin/sh', ['-c', `trap "exit ${QUIT_STATUS}" QUIT; read line`], {
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    shell.on('error', () => undefined);
    shell.on('exit', (code, signal) => {
      const cause = code === QUIT_STATUS ? 'SIGQUIT' : signal;
      if (!cause) return;
      this.killedAt.set(cause, performance.now());
      this.startShell();
    });
  }
}
