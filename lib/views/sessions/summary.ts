import { eq, type SQL, sql } from 'drizzle-orm';
import { z } from 'zod';
import { isAnyOf } from '@/db/bulk';
import type { Db } from '@/db/database';
import { preparedForIds } from '@/db/prepared';
import { findings } from '@/db/schema/health';
import { hosts, sources } from '@/db/schema/hosts';
import { sessions } from '@/db/schema/sessions';
import { personOf, personSchema } from '@/lib/access/people';
import { SHARING_LEVELS } from '@/lib/access/sharing';
import { firstLine } from '@/lib/base/format';
import { toIso } from '@/lib/base/time';
import { costFiguresSchema, figuresOf } from '@/lib/costs/figures';
import { mapSpend } from '@/lib/costs/spend';
import type { EventKey } from '@/lib/events/event';
import { loadContents, loadTextStarts } from '@/lib/events/store';
import { checkOf, describeFault, type Fault } from '@/lib/health/finding';
import type { ReadContext } from '@/lib/query/read-context';
import { describeActivity, describeReason } from '@/lib/sessions/status/describe';
import { describeDoubt } from '@/lib/sessions/status/doubts';
import type { Status } from '@/lib/sessions/status/reason';
import { STATUSES } from '@/lib/sessions/status/reason';
import type { OpenWait } from '@/lib/sessions/status/waiting';
import { WAIT_KINDS } from '@/lib/wire/waits';
import { PERSON_OF_SESSION } from '../dimensions/person';
import { outputSchema, SESSION_OUTPUT } from '../output/output';
import { isSelected, type Selection } from './selection';

export const sessionSummarySchema = z.object({
  id: z.string(),
  project: z.string(),
  host: z.string(),
  title: z.string().nullable().describe('Null if there is none, or if the caller may not see content.'),
  status: z.enum(STATUSES),
  reason: z.string().nullable().describe('Why the session has this status, in words.'),
  activity: z.string().nullable().describe('What the session is doing now, in words.'),
  doubts: z
    .array(z.object({ code: z.string(), message: z.string(), eventKey: z.string() }))
    .describe('Signs that a session which succeeded may not have done its work.'),
  waiting: z
    .object({
      id: z.string().describe('Pass it as `request` to answer.'),
      kind: z.enum(WAIT_KINDS),
      tool: z.string().nullable(),
      since: z.iso.datetime(),
      answerable: z.boolean().describe('The host takes an answer from the dashboard.'),
    })
    .nullable()
    .describe('What the session is waiting for, while its status is `waiting`.'),
  live: z.boolean(),
  provider: z
    .string()
    .nullable()
    .describe('Who served the requests, in the CLI’s words: firstParty, bedrock, vertex and others.'),
  model: z.string().nullable(),
  version: z.string().nullable().describe('The version of the CLI.'),
  branch: z.string().nullable(),
  user: z.string().nullable(),
  person: personSchema.nullable().describe('The user on whose host it last ran, or else its owner.'),
  owner: personSchema.nullable().describe('The user who worked in it interactively on their own host.'),
  sharing: z.enum(SHARING_LEVELS).describe('What its owner lets others do. It has no effect without an owner.'),
  ciUrl: z.string().nullable(),
  job: z.string().nullable(),
  executionId: z.string().nullable().describe('Null unless its latest run belongs to a job.'),
  labels: z.record(z.string(), z.string()),
  startedAt: z.iso.datetime(),
  lastEventAt: z.iso.datetime(),
  toolCalls: z.int(),
  toolErrors: z.int(),
  output: outputSchema.describe('What the session produced, its subagents included.'),
  failedServers: z.array(z.string()).describe('MCP servers that failed and have not come up since.'),
  findings: z.array(z.string()).describe('The first three findings that are errors, in words.'),
  findingCount: z.int().describe('The number of findings that are errors.'),
  ...costFiguresSchema.shape,
});

export type SessionSummary = z.infer<typeof sessionSummarySchema>;

const TITLE_LENGTH = 160;
const TITLE_READ_LENGTH = 1000;
const FINDINGS_SHOWN = 3;

const shortTitle = (text: string | null | undefined): string | null => (text ? firstLine(text, TITLE_LENGTH) : null);

/** A purged session stores no request's text, and nobody may allow what they cannot read. */
function presentWait({ id, kind, tool, since, isAnswerable }: OpenWait, isPurged: boolean): SessionSummary['waiting'] {
  return { id, kind, tool: tool ?? null, since: toIso(since), answerable: isAnswerable === true && !isPurged };
}

const OPEN_FINDINGS = sql`from ${findings} where ${findings.sessionId} = ${sessions.id} and ${findings.isError}`;

export const HAS_OPEN_FINDING = sql`exists (select ${OPEN_FINDINGS})`;

const COLUMNS = {
  id: sessions.id,
  project: sessions.project,
  host: hosts.name,
  status: sessions.status,
  reason: sessions.reason,
  activity: sessions.activity,
  doubts: sessions.doubts,
  openWaits: sessions.openWaits,
  purgedAt: sessions.purgedAt,
  live: sessions.live,
  provider: sessions.provider,
  model: sessions.model,
  version: sessions.version,
  branch: sessions.branch,
  user: sources.user,
  person: personOf(PERSON_OF_SESSION),
  owner: personOf(sessions.ownerId),
  sharing: sessions.sharing,
  ciUrl: sources.ciUrl,
  job: sources.job,
  executionId: sql<string | null>`case when ${sources.job} is not null then ${sources.executionId} end`,
  labels: sources.labels,
  startedAt: sessions.startedAt,
  lastEventAt: sessions.lastEventAt,
  toolCalls: sessions.toolCalls,
  toolErrors: sessions.toolErrors,
  output: SESSION_OUTPUT,
  faults: sql<Fault[]>`(
    select coalesce(jsonb_agg(
      jsonb_build_object('code', ${findings.code}, 'subject', ${findings.subject}, 'expected', ${findings.expected})
      order by ${findings.code}, ${findings.subject}
    ), '[]') ${OPEN_FINDINGS})`,
  titleKey: sessions.titleKey,
  detailKey: sessions.detailKey,
  spend: mapSpend((field) => sessions[field]),
};

const selectRows = (db: Db, where: SQL) =>
  db
    .select(COLUMNS)
    .from(sessions)
    .innerJoin(hosts, eq(hosts.id, sessions.hostId))
    .innerJoin(sources, eq(sources.id, sessions.sourceId))
    .where(where);

const selectById = preparedForIds((db, ids) => selectRows(db, isAnyOf(sessions.id, ids)));

async function summariesOf(
  db: Db,
  rows: Awaited<ReturnType<typeof selectById>>,
  { now, seesContent }: ReadContext,
): Promise<SessionSummary[]> {
  const keysOf = (field: 'titleKey' | 'detailKey'): EventKey[] =>
    rows.flatMap(({ id, [field]: key }) => (seesContent && key !== null ? { sessionId: id, key } : []));
  const [titleOf, detailOf] = await Promise.all([
    loadTextStarts(db, keysOf('titleKey'), TITLE_READ_LENGTH),
    loadContents(db, keysOf('detailKey')),
  ]);

  // The fields are named one by one, because V8 copies the rest of so wide an object slowly.
  return rows.map((row) => ({
    id: row.id,
    project: row.project,
    host: row.host,
    title: shortTitle(titleOf(row.id, row.titleKey)),
    status: row.status as Status,
    reason: row.reason ? describeReason(row.reason, now, detailOf(row.id, row.detailKey)) : null,
    activity: row.activity ? describeActivity(row.activity, now, detailOf(row.id, row.detailKey)) : null,
    doubts: (row.doubts ?? []).map((doubt) => ({
      code: doubt.code,
      message: describeDoubt(doubt),
      eventKey: doubt.eventKey,
    })),
    waiting: row.openWaits?.[0] ? presentWait(row.openWaits[0], row.purgedAt !== null) : null,
    live: row.live,
    provider: row.provider,
    model: row.model,
    version: row.version,
    branch: row.branch,
    user: row.user,
    person: row.person,
    owner: row.owner,
    sharing: row.sharing,
    ciUrl: row.ciUrl,
    job: row.job,
    executionId: row.executionId,
    labels: row.labels,
    startedAt: toIso(row.startedAt),
    lastEventAt: toIso(row.lastEventAt),
    toolCalls: row.toolCalls,
    toolErrors: row.toolErrors,
    output: row.output,
    failedServers: row.faults.filter((fault) => checkOf(fault) === 'mcp').map(({ subject }) => subject),
    findings: row.faults.slice(0, FINDINGS_SHOWN).map(describeFault),
    findingCount: row.faults.length,
    ...figuresOf(row.spend),
  }));
}

export const loadSummaries = async (
  db: Db,
  selection: Selection,
  readContext: ReadContext,
): Promise<SessionSummary[]> =>
  summariesOf(db, await selectRows(db, isSelected(selection)).orderBy(...selection.orderBy), readContext);

/** Returns the sessions in no particular order. */
export const loadSummariesOf = async (db: Db, ids: string[], readContext: ReadContext): Promise<SessionSummary[]> =>
  summariesOf(db, await selectById(db, ids), readContext);
