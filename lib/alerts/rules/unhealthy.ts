import { eq, gt, lte, sql } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { findings } from '@/db/schema/health';
import { hosts } from '@/db/schema/hosts';
import { sessions } from '@/db/schema/sessions';
import { distinctValues } from '@/lib/base/collections';
import { causeOf, describeFault, type Fault, type FindingCode } from '@/lib/health/finding';
import type { Detection, Location } from '../condition';
import { defineRule } from '../rule';

/** A job that runs every minute has the same finding a thousand times a day. */
const LATEST_OF_EACH = 20;

async function loadFindings(db: Db, now: number): Promise<(Detection<{ code: 'fault'; fault: Fault }> & Location)[]> {
  const { sessionId, code, subject, expected, eventKey, at, alertUntil } = findings;
  const place =
    sql`row_number() over (partition by ${sessions.project}, ${hosts.name}, ${code}, ${subject} order by ${at} desc, ${sessionId})`.as(
      'place',
    );
  const alerting = db
    .select({
      sessionId,
      code,
      subject,
      expected,
      eventKey,
      at,
      alertUntil,
      project: sessions.project,
      host: hosts.name,
      place,
    })
    .from(findings)
    .innerJoin(sessions, eq(sessions.id, sessionId))
    .innerJoin(hosts, eq(hosts.id, sessions.hostId))
    .where(gt(alertUntil, now))
    .as('alerting');
  const rows = await db.select().from(alerting).where(lte(alerting.place, LATEST_OF_EACH));
  return rows.map(({ sessionId, code, subject, expected, eventKey, at, alertUntil, project, host }) => {
    const fault = { code, subject, expected } as Fault;
    return {
      cause: causeOf(fault),
      isByProject: true,
      subject: `${sessionId} ${code} ${subject}`,
      evidence: { code: 'fault', fault },
      // The CLI's clock may be ahead of ours.
      since: Math.min(at, now),
      until: alertUntil,
      eventKey,
      sessionId,
      project,
      host,
    };
  });
}

function adviseOn(code: FindingCode): string {
  if (code === 'plugin_failed') return 'Run `claude plugin list` on the host, and install the plugin again.';
  if (code.startsWith('server_'))
    return 'Run `claude mcp list` in the project on that host, and check the server’s command, address and sign-in.';
  if (code === 'tool_gone')
    return 'Compare the job’s flags and settings with an earlier run. A deliberate change soon becomes the usual.';
  return 'Change the job’s flags or settings, or the policy.';
}

export const unhealthy = defineRule({
  kind: 'unhealthy',
  label: 'Unhealthy',
  firesWhen: 'An MCP server or plugin failed, the policy is broken, or something usual is gone.',
  severity: 'warning',
  thresholds: {},
  lifecycle: { flapsByCause: true },

  query: ({ db, now }) => loadFindings(db, now),

  describe: ({ fault }) => describeFault(fault),
  describeOthers(lead, all) {
    const sentences = distinctValues(all.map(({ fault }) => describeFault(fault)));
    const [next, ...rest] = sentences.filter((sentence) => sentence !== describeFault(lead.fault));
    if (next === undefined) return '';
    return rest.length > 0 ? `. ${next}, and ${rest.length} more` : `. ${next}`;
  },
  advise: ({ fault }) => adviseOn(fault.code),
});
