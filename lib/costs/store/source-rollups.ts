import { type SQL, sql } from 'drizzle-orm';
import { sources } from '@/db/schema/hosts';
import { sourceRollups } from '@/db/schema/ledger';
import { SPEND_FIELDS } from '../spend';

/** These columns of a source never change, so spend is always taken from the row that it was added to. */
export const SOURCE_TAGS = sql.raw('host_id, user_name, job, labels');

/** Stored rows have this hash, so changing it needs a migration. */
const TAGS_HASH = sql`left(encode(sha256(convert_to(jsonb_build_array(${SOURCE_TAGS})::text, 'UTF8')), 'hex'), 32)::uuid`;

const eachFigure = (write: (column: string) => string): SQL =>
  sql.raw(SPEND_FIELDS.map((field) => write(sourceRollups[field].name)).join());

const [FIGURES, SUMS, ADDITIONS] = [
  eachFigure((column) => column),
  eachFigure((column) => `sum(${column})`),
  eachFigure((column) => `${column} = source_rollups.${column} + excluded.${column}`),
];

/** `rows` selects columns of `spend`. The rollup's rows are locked in order, so that transactions do not deadlock. */
export const addToSourceRollups = (rows: SQL): SQL => sql`
  insert into ${sourceRollups} (day, project, model, tags_hash, ${SOURCE_TAGS}, ${FIGURES})
  select date_trunc('day', quarter, 'UTC'), project, model, ${TAGS_HASH}, ${SOURCE_TAGS}, ${SUMS}
  from (${rows}) as added left join ${sources} on ${sources.id} = added.source_id
  group by 1, 2, 3, ${SOURCE_TAGS} order by 1, 2, 3, 4
  on conflict (day, project, model, tags_hash) do update set ${ADDITIONS}`;
