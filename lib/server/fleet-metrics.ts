// These metrics are read from the database at each scrape, so all servers on one database report the same values.
import { type SQL, sql } from 'drizzle-orm';
import { Gauge, Registry } from 'prom-client';
import type { Db } from '@/db/database';
import { alerts, deliveries } from '@/db/schema/alerts';
import { dailyRollups } from '@/db/schema/ledger';
import { sessions } from '@/db/schema/sessions';
import { KINDS } from '@/lib/alerts/rules';
import { sum } from '@/lib/base/collections';
import { everyPage } from '@/lib/query/paging';
import { STATUSES } from '@/lib/sessions/status/reason';
import { type HostSummary, listHosts } from '@/lib/views/hosts/list';

type Sample = { value: number } & Record<string, string | number>;

interface Family {
  help: string;
  labelNames: string[];
  samples: Sample[];
}

const HOST_STATES: HostSummary['state'][] = ['online', 'quiet', 'offline'];

/** A series that is missing is harder to alert on than one at zero. */
const withZeros = (label: string, values: readonly string[], samples: Sample[]): Sample[] =>
  values.map((one) => samples.find((sample) => sample[label] === one) ?? { [label]: one, value: 0 });

async function familiesOf(db: Db, now: number): Promise<Record<string, Family>> {
  const samplesOf = async (query: SQL): Promise<Sample[]> => [...(await db.execute<Sample>(query))];
  const hosts: HostSummary[] = [];
  for await (const page of everyPage((query) => listHosts(db, query, now))) hosts.push(...page);
  return {
    sessions: {
      help: 'Sessions, by their status now.',
      labelNames: ['status'],
      samples: withZeros(
        'status',
        STATUSES,
        await samplesOf(sql`select status, count(*) as value from ${sessions} group by 1`),
      ),
    },
    alerts_firing: {
      help: 'Open alerts that are neither acknowledged nor silenced.',
      labelNames: ['kind'],
      samples: withZeros(
        'kind',
        KINDS,
        await samplesOf(sql`select kind, count(*) as value from ${alerts}
        where resolved_at is null and acknowledged_at is null and not silenced group by 1`),
      ),
    },
    deliveries_pending: {
      help: 'Alert messages that wait to be sent.',
      labelNames: [],
      samples: await samplesOf(sql`select count(*) as value from ${deliveries} where state = 'pending'`),
    },
    hosts: {
      help: 'Hosts, by whether they are heard.',
      labelNames: ['state'],
      samples: HOST_STATES.map((state) => ({ state, value: hosts.filter((host) => host.state === state).length })),
    },
    host_backlog_bytes: {
      help: 'What agents last said that they had yet to deliver.',
      labelNames: [],
      samples: [{ value: sum(hosts.map((host) => host.backlogBytes)) }],
    },
    cost_usd: {
      help: 'All spend so far. A late result or a change of prices can lower it.',
      labelNames: ['project'],
      samples: await samplesOf(sql`select project, sum(cost_nanos) / 1e9 as value from ${dailyRollups} group by 1`),
    },
    database_bytes: {
      help: 'The size of the database.',
      labelNames: [],
      samples: await samplesOf(sql`select pg_database_size(current_database()) as value`),
    },
  };
}

export async function fleetMetrics(db: Db, now: number): Promise<string> {
  const registry = new Registry();
  for (const [name, { samples, ...about }] of Object.entries(await familiesOf(db, now))) {
    const gauge = new Gauge({ name: `runvigil_${name}`, ...about, registers: [registry] });
    for (const { value, ...labels } of samples) gauge.set(labels, Number(value));
  }
  return registry.metrics();
}
