import fs from 'node:fs';
import path from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { sql } from 'drizzle-orm';
import { expect, onTestFinished, test } from 'vitest';
import { dump } from '@/db/backup/dump';
import { restore } from '@/db/backup/restore';
import { ownTables } from '@/db/backup/tables';
import { migrate } from '@/db/migrate';
import { recordChange } from '@/lib/audit/log';
import { onBothDatabases } from '../support/databases';
import { importFiles, T0 } from '../support/feed';
import { init, prompt } from '../support/messages';
import { MIGRATIONS } from '../support/paths';
import { recording } from '../support/recordings';
import { scratch } from '../support/scope';

onBothDatabases((context) => {
  async function everyRow() {
    const rows = {};
    for (const table of await ownTables(context.db, MIGRATIONS))
      rows[table] = [
        ...(await context.db.execute(
          sql`select to_jsonb(whole.*)::text as row from ${sql.identifier(table)} as whole order by 1`,
        )),
      ];
    return rows;
  }
  const note = () => recordChange(context.db, { at: T0, actor: 'a', action: 'policy.set', details: {} });

  async function backUp() {
    const { stream, transcripts } = recording('2.1.358/tools');
    await importFiles(context.db, [stream, ...transcripts, [init(), prompt('Line\nbreaks \u2028 "quotes" \\ and 🙂')]]);
    await context.db.execute(sql`update spend_rollups set cost_nanos = 9007199254740993`);
    await note();
    const file = path.join(scratch(), 'backup');
    await dump(context.db, MIGRATIONS, file, T0);
    return file;
  }

  test('a restore brings back every row exactly, and counters go on from there', async () => {
    const file = await backUp();
    const before = await everyRow();
    await importFiles(context.db, [[init({ session_id: 'later' })]]);
    await expect(restore(context.db, MIGRATIONS, file, false)).rejects.toThrow('--replace');
    await restore(context.db, MIGRATIONS, file, true);
    expect(await everyRow()).toEqual(before);
    await note();
  });

  test('a file that is cut, damaged or newer is refused, and changes nothing', async () => {
    const file = await backUp();
    const whole = fs.readFileSync(file);
    const edited = (pattern, text) => gzipSync(gunzipSync(whole).toString().replace(pattern, text));
    await importFiles(context.db, [[init({ session_id: 'later' })]]);
    const before = await everyRow();
    for (const [bytes, message] of [
      [whole.subarray(0, whole.length / 2), 'cut short'],
      [whole.subarray(0, -1), 'cut short'],
      [edited(/\{"end".*\n$/, ''), 'cut short'],
      [edited(/\{"table":"spend".*\n/, ''), 'cut short'],
      [edited('"version":1', '"version":2'), 'newer'],
      [edited('"migration":', '"migration":1'), 'newer'],
      [edited(/"migration":\d+/, '"migration":1'), 'unreleased build'],
      [Buffer.from('Some other file'), 'not a Runvigil backup'],
    ]) {
      fs.writeFileSync(file, bytes);
      await expect(restore(context.db, MIGRATIONS, file, true)).rejects.toThrow(message);
    }
    expect(await everyRow()).toEqual(before);
  });

  test('a later release restores it through its migrations, and this one then refuses the database', async () => {
    const file = await backUp();
    const later = {
      hash: 'later',
      folderMillis: MIGRATIONS.at(-1).folderMillis + 1,
      sql: ['alter table hosts add later text', 'update hosts set later = name'],
    };
    await restore(context.db, [...MIGRATIONS, later], file, true);
    onTestFinished(async () => {
      await context.db.execute(sql`alter table hosts drop later`);
      await context.db.execute(sql`delete from runvigil_migrations where hash = 'later'`);
    });
    expect([...(await context.db.execute(sql`select later from hosts`))]).toEqual([{ later: 'build-01' }]);
    await expect(migrate(context.db, MIGRATIONS)).rejects.toThrow('newer Runvigil');
    const rewritten = [{ ...later, folderMillis: later.folderMillis + 1 }];
    await expect(migrate(context.db, rewritten)).rejects.toThrow('unreleased build');
  });
});
