import fs from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { loadKeyring } from '@/cli/secret-key';
import { deriveKey } from '@/lib/channels/encryption';
import { scratch } from '../support/scope';

const EMBEDDED = { isDemo: false };
const POSTGRES = { isDemo: false, databaseUrl: 'postgres://unused' };

const newLog = () => ({ failure: vi.fn() });
const load = (home: string, database = {}, given: string[] = [], log = newLog()) =>
  loadKeyring(given, home, { dataDir: path.join(home, 'data'), ...database }, log);

test('servers that start at once in a new home make one key, which only their user can read', async () => {
  const home = path.join(scratch(), 'home');
  const keyrings = await Promise.all([load(home), load(home)]);
  const file = path.join(home, 'secret.key');
  const keys = { current: deriveKey(fs.readFileSync(file, 'utf8').trim()), older: [] };
  expect(keyrings).toEqual([keys, keys]);
  expect([fs.readdirSync(home), fs.statSync(file).mode & 0o777]).toEqual([['secret.key'], 0o600]);
});

test('a data folder outside the home keeps its key when the home is lost, and can read what the home’s key encrypted', async () => {
  const [home, dataDir] = [scratch(), scratch()];
  const ofHome = await load(home);
  const { current, older } = await load(home, { dataDir });
  expect([older, await load(scratch(), { dataDir })]).toEqual([[ofHome.current], { current, older: [] }]);
});

test('on Postgres no key is made, and a key file only decrypts', async () => {
  const home = scratch();
  expect([await load(home, POSTGRES), fs.readdirSync(home)]).toEqual([{ older: [] }, []]);
  const { current } = await load(home);
  expect(await load(home, POSTGRES)).toEqual({ older: [current] });
});

test('the first given key encrypts, and the others and the file’s still decrypt', async () => {
  const home = scratch();
  const { current } = await load(home);
  expect(await load(home, EMBEDDED, ['new', 'old'])).toEqual({
    current: deriveKey('new'),
    older: [deriveKey('old'), current],
  });
});

test('an empty key file is reported, and is neither used nor replaced', async () => {
  const [home, log] = [scratch(), newLog()];
  fs.writeFileSync(path.join(home, 'secret.key'), '');
  expect(await load(home, EMBEDDED, [], log)).toEqual({ older: [] });
  expect([log.failure.mock.calls.length, fs.readFileSync(path.join(home, 'secret.key'), 'utf8')]).toEqual([1, '']);
});
