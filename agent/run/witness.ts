import { spawn } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';

const VERDICT_WITHIN_MS = 50;

/**
 * Tells a signal sent to our whole process group, such as Ctrl-C, from one sent to us alone. The command has had the
 * first kind already, and a second copy would cut short its orderly stop. Node cannot ask who sent a signal, so an idle
 * shell sits in the group: if it dies too, the signal was for all. It ends with us, when its input closes.
 */
export class Witness {
  private diedAt = Number.NEGATIVE_INFINITY;

  constructor() {
    if (process.platform !== 'win32') this.post();
  }

  async wasSentToGroup(signal: NodeJS.Signals): Promise<boolean> {
    if (process.platform === 'win32') return signal === 'SIGINT';
    const receivedAt = performance.now();
    await sleep(VERDICT_WITHIN_MS);
    return this.diedAt > receivedAt - VERDICT_WITHIN_MS;
  }

  private post(): void {
    const shell = spawn('/bin/sh', ['-c', 'trap "exit 131" QUIT; read line'], { stdio: ['pipe', 'ignore', 'ignore'] });
    shell.on('error', () => undefined);
    shell.on('exit', (code, signal) => {
      if (!signal && code !== 131) return;
      this.diedAt = performance.now();
      this.post();
    });
  }
}
