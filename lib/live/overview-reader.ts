import type { Db } from '@/db/database';
import { withoutPrivateText } from '@/db/project-scope';
import type { Principal } from '@/lib/access/authorize';
import type { ReadContext } from '@/lib/query/read-context';
import { loadOverview, type Overview } from '@/lib/views/sessions/overview';
import { loadSummariesOf } from '@/lib/views/sessions/summary';
import { mapSessions, sessionsById } from './overview-diff';
import { SharedRead } from './shared-read';

const [withContent, withoutContent] = [new SharedRead<Overview>(), new SharedRead<Overview>()];

interface Reader {
  principal: Principal;
  /** This holds only what the reader may see. */
  db: Db;
  contextNow(): ReadContext;
}

async function withOwnText(overview: Overview, { principal: { signIn }, db, contextNow }: Reader): Promise<Overview> {
  const ids = [...sessionsById(overview).values()].flatMap(({ id, owner, sharing }) =>
    owner && owner.id === signIn?.userId && sharing === 'private' ? id : [],
  );
  if (ids.length === 0) return overview;
  const own = new Map((await loadSummariesOf(db, ids, contextNow())).map((session) => [session.id, session]));
  return mapSessions(overview, (session) => own.get(session.id) ?? session);
}

/**
 * Readers of all projects share one read, which holds nobody's private text, and each adds their own to it. A reader who
 * is limited to projects has a read of their own.
 */
export function overviewReader(wholeDb: Db, reader: Reader): () => Promise<Overview> {
  const { principal, db, contextNow } = reader;
  if (principal.projects) {
    const own = new SharedRead<Overview>();
    return () => own.get(() => loadOverview(db, contextNow()));
  }
  const shared = contextNow().seesContent ? withContent : withoutContent;
  const sharedDb = withoutPrivateText(wholeDb);
  return async () => withOwnText(await shared.get(() => loadOverview(sharedDb, contextNow())), reader);
}
