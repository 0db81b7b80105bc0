// Gives the demo three people, whose laptops send interactive sessions with personal tokens. One of them is the admin who
// signs in, so that there are sessions of their own, private ones of others, and a shared one.
import { randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import path from 'node:path';
import { eq } from 'drizzle-orm';
import type { Agent } from '@/agent/agent';
import { Batcher } from '@/agent/delivery/batcher';
import { importFile } from '@/agent/files/import-file';
import type { Db } from '@/db/database';
import { users } from '@/db/schema/access';
import { createToken, revokeToken } from '@/lib/access/tokens';
import { ensureFirstAdmin } from '@/lib/access/users';
import { DAY, HOUR, SECOND } from '@/lib/base/time';
import { setSharing } from '@/lib/sessions/store/owners';
import { CHECKOUT, folderOf, MOBILE, type Project, SEARCH } from './fleet';
import type { Random } from './random';
import { SimulatedCli } from './simulated-cli';
import { ANSWER, workOn } from './work';

interface Laptop {
  host: string;
  user: string;
  project: Project;
  /** It has a session on each of these days, counted back from today. */
  daysAgo: number[];
  sharesLatest?: boolean;
  isLost?: boolean;
}

/** Makes the agent of a laptop. Two laptops may have one name, so each has its own home. */
export type LaptopAgent = (home: string, laptop: { host: string; user: string; token: string }) => Agent;

const NAMES: Record<string, string> = { ada: 'Ada Okafor', lin: 'Lin Novak' };

const LAPTOPS: Laptop[] = [
  { host: 'admin-laptop', user: 'admin', project: CHECKOUT, daysAgo: [0, 1, 3, 8] },
  { host: 'admin-desktop', user: 'admin', project: SEARCH, daysAgo: [0, 2] },
  { host: 'macbook-pro', user: 'ada', project: CHECKOUT, daysAgo: [0, 1, 2, 6], sharesLatest: true },
  { host: 'macbook-pro', user: 'lin', project: MOBILE, daysAgo: [0, 1, 4] },
  { host: 'old-thinkpad', user: 'lin', project: MOBILE, daysAgo: [12], isLost: true },
];

async function ensureUser(db: Db, user: string): Promise<typeof users.$inferSelect> {
  const name = NAMES[user];
  const email = name ? `${user}@example.com` : await ensureFirstAdmin(db);
  if (name) await db.insert(users).values({ id: randomUUID(), name, email, role: 'member' }).onConflictDoNothing();
  const [row] = await db.select().from(users).where(eq(users.email, email));
  return row as typeof users.$inferSelect;
}

/** Returns a session as the CLI saves it when a person works in a terminal. */
function transcriptOf({ host, project }: Laptop, startedAt: number, random: Random): { id: string; text: string } {
  let clock = startedAt;
  const cli = new SimulatedCli(project, host, random, () => clock);
  const lines = [cli.prompt(random.pick(project.prompts))];
  for (const use of workOn(random.pick(project.files))) {
    clock += random.between(2, 9) * SECOND;
    lines.push(cli.call(use));
    clock += use.seconds * SECOND;
    lines.push(cli.toolResult(use));
  }
  lines.push(cli.answer(ANSWER));
  const rows = lines.map((line, index) => {
    const { session_id, isReplay: _isReplay, ...row } = JSON.parse(line);
    if (row.message.usage) row.message.usage.output_tokens = random.between(120, 2600);
    if (index === lines.length - 1) row.message.stop_reason = 'end_turn';
    return `${JSON.stringify({ ...row, sessionId: session_id, entrypoint: 'cli', cwd: folderOf(project) })}\n`;
  });
  return { id: cli.sessionId, text: rows.join('') };
}

export async function importLaptops(
  db: Db,
  agentOf: LaptopAgent,
  folder: string,
  random: Random,
  now: number,
): Promise<void> {
  for (const [index, laptop] of LAPTOPS.entries()) {
    const { id: personId, name } = await ensureUser(db, laptop.user);
    const made = {
      name: laptop.isLost ? 'Old laptop' : laptop.host,
      createdBy: name,
      madeByUserId: personId,
      personId,
    };
    const { id: tokenId, token } = await createToken(db, { ...made, scope: 'ingest' }, now);
    const agent = agentOf(`laptop-${index}`, { ...laptop, token });
    const batcher = new Batcher((parts) => agent.client.send(parts));
    const transcripts = laptop.daysAgo.map((days) =>
      transcriptOf(laptop, now - days * DAY - random.between(HOUR, 3 * HOUR), random),
    );
    for (const { id, text } of transcripts) {
      const file = path.join(folder, `${id}.jsonl`);
      await writeFile(file, text);
      await importFile(agent, file, batcher);
    }
    await batcher.flush();
    if (laptop.sharesLatest && transcripts[0]) await setSharing(db, transcripts[0].id, personId, 'read');
    if (laptop.isLost) await revokeToken(db, tokenId, now);
  }
}
