import { plural } from '@/lib/base/format';
import { createAgent } from '../agent';
import { withRetries } from '../delivery/backoff';
import { drain } from '../delivery/drain';
import { messageOf, warnOnce } from '../errors';
import type { Env } from '../host/home';

/** Delivers everything in the spool, whichever agent wrote it. */
export async function flush(env: Env): Promise<void> {
  const { spool, client } = createAgent({}, env, 'standalone');
  const warn = warnOnce();
  const onOutage = (error: unknown): void => warn(`${messageOf(error)} Trying again for a minute.`);
  let delivered = 0;
  while (spool?.list().length) {
    delivered += await drain(spool, spool.list(), (parts) => withRetries(() => client.send(parts), onOutage));
  }
  console.log(delivered > 0 ? `Delivered ${plural(delivered, 'event')}. The spool is empty.` : 'The spool is empty.');
}
