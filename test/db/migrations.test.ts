import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/paths';

// Its ES module build does not load under Node.
const { generateDrizzleJson, generateMigration } = createRequire(import.meta.url)('drizzle-kit/api');

test('the checked-in migrations lead to the schema in the source', async () => {
  const modules = await Promise.all(
    fs.readdirSync(path.join(ROOT, 'db/schema')).map((file) => import(path.join(ROOT, 'db/schema', file))),
  );
  const newest = fs
    .readdirSync(path.join(ROOT, 'db/migrations/meta'))
    .filter((file) => file.endsWith('_snapshot.json'))
    .sort()
    .at(-1);
  const migrated = JSON.parse(fs.readFileSync(path.join(ROOT, 'db/migrations/meta', newest), 'utf8'));
  expect(await generateMigration(migrated, generateDrizzleJson(Object.assign({}, ...modules)))).toEqual([]);
});
