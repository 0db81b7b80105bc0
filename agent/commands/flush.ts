import { plural } from '@/lib/base/format';
import type { Part } from '@/lib/wire/batch';
import { createAgent } from '../agent';
import { withRetries } from '../delivery/backoff';
import { warnIfRejected } from '../delivery/client';
import { drain } from '../delivery/drain';
import type { Spool, SpoolFile } from '../delivery/spool';
import { messageOf, UserError, warnOnce } from '../errors';
import type { Env } from '../host/home';

export interface FlushOptions {
  anyServer?: boolean;
}

/** Delivers what any agent has spooled for this server, and tries again what the server has refused. */
export async function flush({ anyServer }: FlushOptions, env: Env): Promise<void> {
  const { spool, refused, client } = createAgent({}, env, 'standalone');
  const warn = warnOnce();
  const onOutage = (error: unknown): void => warn(`${messageOf(error)} Trying again for a minute.`);
  let delivered = 0;
  const send = async (parts: Part[]): Promise<void> => {
    const receipt = await withRetries(() => client.send(parts), onOutage);
    warnIfRejected(receipt, warn);
    delivered += receipt.accepted;
  };
  const filesIn = (folder: Spool): SpoolFile[] => (anyServer ? folder.list() : folder.listDeliverable());
  if (refused) await drain(refused, filesIn(refused), send);
  while (spool && filesIn(spool).length > 0) await drain(spool, filesIn(spool), send);
  const summary = delivered > 0 ? `Delivered ${plural(delivered, 'event')}. ` : '';
  if (refused && filesIn(refused).length > 0)
    throw new UserError(
      `${summary}The server refuses ${plural(client.shortfall.refused, 'event')} in ${refused.folder}.`,
    );
  const others = new Set([spool, refused].flatMap((folder) => folder?.otherServers() ?? []));
  if (others.size > 0)
    throw new UserError(
      `${summary}The spool still holds events for ${[...others].join(' and ')}. Flush again with that address in RUNVIGIL_URL, or send them to this server with --any-server.`,
    );
  console.log(`${summary}The spool is empty.`);
}
