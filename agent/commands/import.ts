import path from 'node:path';
import { formatCount, plural } from '@/lib/base/format';
import type { Part } from '@/lib/wire/batch';
import { type AgentOptions, createAgent } from '../agent';
import { patiently } from '../delivery/backoff';
import { Batcher } from '../delivery/batcher';
import { sayIfSetAside } from '../delivery/client';
import { messageOf, warnOnce } from '../errors';
import { importFile } from '../files/import-file';
import { Progress } from '../files/progress';
import { listUnder, statOf, targetOf } from '../files/targets';
import type { Env } from '../host/home';

interface Input {
  file: string;
  /** As the user wrote it, if they named this very file. */
  named?: string;
}

function inputsOf(given: string, home: string, fail: (message: string) => void): Input[] {
  const target = targetOf(given);
  if (target.kind === 'file') {
    if (statOf(given)) return [{ file: path.resolve(given), named: given }];
    fail(`${given}: there is no such file or folder.`);
    return [];
  }
  const { files } = listUnder(target, home, (folder, error) => fail(`${folder}: ${messageOf(error)}`));
  const inputs = files.filter(target.matches).map((file) => ({ file, modifiedAt: statOf(file)?.mtimeMs ?? 0 }));
  if (target.kind === 'glob' && inputs.length === 0) fail(`${given}: no file matches.`);
  return inputs.sort((a, b) => a.modifiedAt - b.modifiedAt);
}

/** Returns whether all went well. A bad file is reported and does not stop the others. */
export async function importPaths(paths: string[], options: AgentOptions, env: Env): Promise<boolean> {
  const agent = createAgent(options, env, 'alone');
  const progress = new Progress(process.stderr);
  const warn = warnOnce();
  const say = (message: string): void => {
    progress.clear();
    warn(message);
  };
  let isWell = true;
  const fail = (message: string): void => {
    say(message);
    isWell = false;
  };

  const inputs = paths.flatMap((given) => inputsOf(given, agent.home, fail));
  const tally = { done: 0, withEvents: 0, events: 0, skippedLines: 0, sessions: new Set<string>() };
  const send = async (parts: Part[]): Promise<void> => {
    const receipt = await patiently(
      () => agent.client.send(parts),
      (error) => say(`${messageOf(error)} Trying again for a minute.`),
    );
    sayIfSetAside(receipt, say);
    tally.events += receipt.accepted;
    for (const { events } of parts) for (const { sessionId } of events) tally.sessions.add(sessionId);
    progress.show(
      `Importing: ${formatCount(tally.done)} of ${plural(inputs.length, 'file')}, ${plural(tally.events, 'event')}`,
    );
  };
  // The next batch is read while the server stores this one. Only one is on its way, so they arrive in order.
  let sending = Promise.resolve();
  const batcher = new Batcher(async (parts) => {
    await sending;
    sending = send(parts);
    sending.catch(() => undefined);
  });

  try {
    for (const { file, named } of inputs) {
      const { hasEvents, skippedLines, fault } = await importFile(agent, file, batcher);
      if (fault) fail(`${named ?? file}: ${fault}`);
      else if (named && !hasEvents)
        fail(`${named}: it holds no Claude Code events. Give claude \`--output-format stream-json --verbose\`.`);
      tally.done++;
      tally.withEvents += Number(hasEvents);
      tally.skippedLines += hasEvents ? skippedLines : 0;
    }
    await batcher.flush();
    await sending;
  } finally {
    progress.clear();
  }

  const summary = [
    `${options.dryRun ? 'Would send' : 'Imported'} ${plural(tally.events, 'event')} of ${plural(tally.sessions.size, 'session')} from ${plural(tally.withEvents, 'file')}.`,
    tally.skippedLines > 0 && `Skipped ${plural(tally.skippedLines, 'line')} that held no event.`,
    tally.done > tally.withEvents && `Found no events in ${plural(tally.done - tally.withEvents, 'file')}.`,
  ];
  (options.dryRun ? console.error : console.log)(summary.filter(Boolean).join(' '));
  return isWell;
}
