import { plural } from '@/lib/base/format';
import { createAgent } from '../agent';
import { patiently } from '../delivery/backoff';
import { drain } from '../delivery/drain';
import { messageOf, warnOnce } from '../errors';
import type { Env } from '../host/home';

export async function flush(env: Env): Promise<void> {
  const { spool, client } = createAgent({}, env, 'alone');
  const say = warnOnce();
  const onOutage = (error: unknown): void => say(`${messageOf(error)} Trying again for a minute.`);
  let delivered = 0;
  while (spool?.list().length) {
    delivered += await drain(spool, spool.list(), (parts) => patiently(() => client.send(parts), onOutage));
  }
  console.log(delivered > 0 ? `Delivered ${plural(delivered, 'event')}. The spool is empty.` : 'The spool is empty.');
}
