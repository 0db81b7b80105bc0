// The faults that `faults` injects. Each one is over when its promise resolves.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Sql } from 'postgres';
import type { Random } from '@/cli/demo/random';
import { SECOND } from '@/lib/base/time';
import type { Postgres } from '@/scripts/postgres.js';
import type { Fleet } from './fleet';
import type { Program } from './program';
import type { Server } from './server';

export interface Targets {
  database: Postgres & { sql: Sql };
  servers: Server[];
  fleet: Fleet;
  random: Random;
}

/** One freeze in five outlasts the time after which a server gives up on Postgres, or takes over from another. */
const freezeMs = (random: Random): number =>
  random.between(1, 5) === 1 ? 12 * SECOND : random.between(100, 2 * SECOND);

async function freeze({ child }: Program, random: Random): Promise<void> {
  child.kill('SIGSTOP');
  await sleep(freezeMs(random));
  child.kill('SIGCONT');
}

/** Makes the insert of some events fail, as a bug or a damaged index would. */
export async function installPoison(sql: Sql): Promise<void> {
  await sql`create table poisoned (suffix text)`;
  await sql`create function refuse_poisoned() returns trigger language plpgsql as $$ begin
    if right(new.session_id, 1) in (select suffix from poisoned) then raise 'poisoned'; end if;
    return new;
  end $$`;
  for (const table of ['events', 'event_chunks'])
    await sql`create trigger poison before insert on ${sql(table)} for each row execute function refuse_poisoned()`;
}

/** Damages a column of a session that is live or alerting, and makes the session due for review. */
async function damage(sql: Sql, what: 'state' | 'conditions'): Promise<void> {
  await sql.begin(async (tx) => {
    const [session] = await tx`select id from sessions where ${what === 'state' ? tx`live` : tx`troubled_until > now()`}
      order by last_event_at desc limit 1 for no key update skip locked`;
    if (!session) return;
    await (what === 'state'
      ? tx`update session_states set state = '{}' where session_id = ${session.id}`
      : tx`update sessions set troubles = '[null]' where id = ${session.id}`);
    await tx`update sessions set review_at = now() where id = ${session.id}`;
  });
}

export const FAULT_KINDS: Record<string, (targets: Targets) => Promise<void>> = {
  async 'agent killed'({ fleet, random }) {
    const host = random.pick(fleet.hosts);
    await host.agent.kill();
    host.agent = host.startAgent();
  },
  async 'server killed'({ servers, random }) {
    const server = random.pick(servers);
    await server.program.kill();
    await server.start();
  },
  async 'Postgres killed'({ database, random }) {
    database.crash();
    await sleep(random.between(0, SECOND));
    database.start();
  },
  'agent frozen': ({ fleet, random }) => freeze(random.pick(fleet.hosts).agent, random),
  'server frozen': ({ servers, random }) => freeze(random.pick(servers).program, random),
  async 'Postgres frozen'({ database, random }) {
    database.freeze();
    await sleep(freezeMs(random));
    database.resume();
  },
  'state damaged': ({ database }) => damage(database.sql, 'state'),
  'conditions damaged': ({ database }) => damage(database.sql, 'conditions'),
  async 'events refused'({ database: { sql }, random }) {
    await sql`insert into poisoned values (${random.hex(1)})`;
    await sleep(random.between(SECOND, 3 * SECOND));
    await sql`delete from poisoned`;
  },
};
