import path from 'node:path';
import { formatCount, plural } from '@/lib/base/format';
import type { Part } from '@/lib/wire/batch';
import { type AgentOptions, createAgent } from '../agent';
import { withRetries } from '../delivery/backoff';
import { Batcher } from '../delivery/batcher';
import { warnIfRejected } from '../delivery/client';
import { InFlightBatches } from '../delivery/in-flight';
import { messageOf, warnOnce } from '../errors';
import { importFile } from '../files/import-file';
import { Progress } from '../files/progress';
import { statOf } from '../files/stat';
import { listUnder, targetOf } from '../files/targets';
import type { Env } from '../host/home';
import { cachingLocator } from '../host/project';

interface Input {
  file: string;
  /** This is the path as the user typed it. It is undefined for a file that was found through a folder or a glob. */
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

/**
 * Sends finished logs to the server. A bad file is reported and does not stop the others. Returns true if none was bad and nothing was dropped.
 */
export async function importPaths(paths: string[], options: AgentOptions, env: Env): Promise<boolean> {
  const agent = createAgent(options, env, 'standalone');
  const progress = new Progress(process.stderr);
  const warn = warnOnce();
  const showWarning = (message: string): void => {
    progress.clear();
    warn(message);
  };
  let succeeded = true;
  const fail = (message: string): void => {
    showWarning(message);
    succeeded = false;
  };

  const inputs = paths.flatMap((given) => inputsOf(given, agent.home, fail));
  const totals = { done: 0, withEvents: 0, events: 0, setAside: 0, skippedLines: 0, sessions: new Set<string>() };
  const send = async (parts: Part[]): Promise<void> => {
    const receipt = await withRetries(
      () => agent.client.send(parts),
      (error) => showWarning(`${messageOf(error)} Trying again for a minute.`),
    );
    warnIfRejected(receipt, showWarning);
    totals.events += receipt.accepted;
    totals.setAside += receipt.rejected.length;
    for (const { events } of parts) for (const { sessionId } of events) totals.sessions.add(sessionId);
    progress.show(
      `Importing: ${formatCount(totals.done)} of ${plural(inputs.length, 'file')}, ${plural(totals.events, 'event')}`,
    );
  };
  const inFlight = new InFlightBatches(send);
  const batcher = new Batcher((parts) => inFlight.add(parts));
  const locate = cachingLocator({ project: agent.project });

  try {
    for (const { file, named } of inputs) {
      const { hasEvents, skippedLines, readError } = await importFile(agent, file, batcher, locate);
      if (readError) fail(`${named ?? file}: ${readError}`);
      else if (named && !hasEvents)
        fail(`${named}: it holds no Claude Code events. Give claude \`--output-format stream-json --verbose\`.`);
      totals.done++;
      totals.withEvents += Number(hasEvents);
      totals.skippedLines += hasEvents ? skippedLines : 0;
    }
    await batcher.flush();
    await inFlight.finish();
  } finally {
    progress.clear();
  }

  const { withoutContent, refused } = agent.client.shortfall;
  if (withoutContent > 0) fail(`The content of ${plural(withoutContent, 'event')} was dropped.`);
  if (refused > 0) fail(`The server refused ${plural(refused, 'event')}.`);
  const summary = [
    `${options.dryRun ? 'Would send' : 'Imported'} ${plural(totals.events, 'event')} of ${plural(totals.sessions.size, 'session')} from ${plural(totals.withEvents, 'file')}.`,
    totals.setAside > 0 && `The server set ${plural(totals.setAside, 'more event')} aside.`,
    totals.skippedLines > 0 && `Skipped ${plural(totals.skippedLines, 'line')} that held no event.`,
    totals.done > totals.withEvents && `Found no events in ${plural(totals.done - totals.withEvents, 'file')}.`,
  ];
  (options.dryRun ? console.error : console.log)(summary.filter(Boolean).join(' '));
  return succeeded;
}
