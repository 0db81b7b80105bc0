import { plural } from '@/lib/base/format';
import type { Part } from '@/lib/wire/batch';
import { createAgent } from '../agent';
import { withRetries } from '../delivery/backoff';
import { warnIfRejected } from '../delivery/client';
import { drain } from '../delivery/drain';
import { messageOf, UserError, warnOnce } from '../errors';
import type { Env } from '../host/home';

/** Delivers everything in the spool, whichever agent wrote it, and tries again what the server has refused. */
export async function flush(env: Env): Promise<void> {
  const { spool, refused, client } = createAgent({}, env, 'standalone');
  const warn = warnOnce();
  const onOutage = (error: unknown): void => warn(`${messageOf(error)} Trying again for a minute.`);
  let delivered = 0;
  const send = async (parts: Part[]): Promise<void> => {
    const receipt = await withRetries(() => client.send(parts), onOutage);
    warnIfRejected(receipt, warn);
    delivered += receipt.accepted;
  };
  if (refused) await drain(refused, refused.list(), send);
  while (spool?.list().length) await drain(spool, spool.list(), send);
  const summary = delivered > 0 ? `Delivered ${plural(delivered, 'event')}. ` : '';
  if (refused?.list().length)
    throw new UserError(
      `${summary}The server refuses ${plural(client.shortfall.refused, 'event')} in ${refused.folder}.`,
    );
  console.log(`${summary}The spool is empty.`);
}
