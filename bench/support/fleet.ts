import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Random } from '@/cli/demo/random';
import type { Harness } from './harness';
import type { Program } from './program';
import type { Server } from './server';
import { Session } from './traffic';

export interface Run {
  session: Session;
  write(lines: string): void;
}

export interface Host {
  folder: string;
  agent: Program;
  startAgent(): Program;
}

/** Simulates several hosts, each with a real `runvigil watch` on a folder where runs write their logs. */
export class Fleet {
  readonly hosts: Host[];
  readonly random = new Random('fleet');
  readonly runs: Run[] = [];
  private begun = 0;

  constructor(harness: Harness, server: Server, hosts: number) {
    this.hosts = Array.from({ length: hosts }, (_, index) => {
      const [folder, HOME] = [harness.folder(), harness.folder()];
      const startAgent = (): Program =>
        harness.runvigil(['watch', folder], { HOME, RUNVIGIL_HOST_NAME: `host-${index}`, ...server.agentVariables });
      return { folder, startAgent, agent: startAgent() };
    });
  }

  begin(title?: string): Run {
    const session = new Session(this.random);
    const { folder } = this.hosts[this.begun++ % this.hosts.length] as Host;
    const write = (lines: string): void =>
      fs.appendFileSync(path.join(folder, `${session.cli.sessionId}.jsonl`), lines);
    write(session.begin(title));
    return { session, write };
  }

  fill(count: number): void {
    while (this.runs.length < count) this.runs.push(this.begin());
  }

  /** Each run takes a step every `everyMs` on average. After about twenty steps it ends and a new one starts. */
  async work(everyMs: number, signal: AbortSignal): Promise<void> {
    for (let dueAt = performance.now(); !signal.aborted; dueAt += everyMs / this.runs.length) {
      if (dueAt > performance.now()) await sleep(dueAt - performance.now());
      const index = this.random.between(0, this.runs.length - 1);
      const { session, write } = this.runs[index] as Run;
      const isOver = this.random.between(1, 20) === 1;
      write(isOver ? session.end() : session.step());
      if (isOver) this.runs[index] = this.begin();
    }
  }
}
