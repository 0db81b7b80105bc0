import { expect, test } from 'vitest';
import { findText } from '@/lib/events/store';
import { deleteSessions } from '@/lib/sessions/store/sessions';
import { listSessions } from '@/lib/views/sessions/list';
import { onBothDatabases } from '../../../support/databases';
import { importFiles, readContextAt } from '../../../support/feed';
import { call, init, inSession, prompt, result, toolResult } from '../../../support/messages';

onBothDatabases((context) => {
  const search = async (q, more, limit = 10) =>
    (await listSessions(context.db, { q, limit }, { ...readContextAt(), ...more })).items;
  const idsFor = async (...args) => (await search(...args)).map(({ id }) => id).sort();
  const failing = (text) => [
    init(),
    prompt('Deploy'),
    call('t1', 'Bash'),
    toolResult('t1', text, { isError: true }),
    result(),
  ];

  test('some words may name the project and the others its text', async () => {
    for (const [id, project, error] of [
      ['a', 'billing-api', 'connect ECONNREFUSED'],
      ['b', 'billing-api', 'timed out'],
      ['c', 'web', 'connect ECONNREFUSED'],
      ['d', 'web', 'billing gave ECONNREFUSED'],
    ])
      await importFiles(context.db, [inSession(id, failing(error))], { project });
    expect(await idsFor('Billing  ECONNREFUSED')).toEqual(['a', 'd']);
    expect(await idsFor('Billing  ECONNREFUSED', {}, 1)).toHaveLength(1);
    expect(await search('api econn')).toMatchObject([{ id: 'a', match: { text: 'connect ECONNREFUSED' } }]);
    expect(await idsFor('billing ECONNREFUSED', { seesContent: false })).toEqual([]);
  });

  test.each([0, 1, 6])(
    'old matches are found behind %i sessions that have the words in different texts',
    async (near) => {
      const errors = [
        ...Array(5).fill('deploy timed out'),
        ...Array(near).fill('timed out'),
        ...Array(9).fill('refused'),
      ];
      await importFiles(
        context.db,
        errors.map((error, index) => inSession(`s${index}`, failing(error))),
      );
      const page = await listSessions(context.db, { q: 'deploy timed', limit: 1 }, readContextAt());
      expect(page).toMatchObject({ items: [{ id: 's4' }], nextCursor: expect.any(String) });
      expect(await idsFor('deploy timed')).toEqual(['s0', 's1', 's2', 's3', 's4']);
    },
  );

  test('a session that is deleted during a search does not end the list early', async () => {
    const { db } = context;
    await importFiles(
      db,
      ['s0', 's1', 's2', 's3'].map((id) => inSession(id, failing('refused'))),
    );
    async function execute(query) {
      const rows = await db.execute(query);
      if (rows.some(({ id }) => id === 's2')) await deleteSessions(db, ['s2']);
      return rows;
    }
    const deleting = Object.create(db, { execute: { value: execute } });
    const page = await listSessions(deleting, { q: 'refused', limit: 2 }, readContextAt());
    expect(page).toMatchObject({ items: [{ id: 's3' }, { id: 's1' }], nextCursor: expect.any(String) });
  });

  test('a word is found inside text that has no spaces', async () => {
    await importFiles(context.db, [[init(), prompt('請修復數據庫連接錯誤again')]]);
    for (const q of ['數據庫', '誤', '連接 修復', 'again']) expect(await idsFor(q)).toEqual(['s1']);
    expect(await idsFor('數庫')).toEqual([]);
  });

  test('an id is found in capitals', async () => {
    await importFiles(context.db, [inSession('9f3ab2', [init()])]);
    expect(await idsFor('9F3AB')).toEqual(['9f3ab2']);
  });

  test('the excerpt begins near the match', async () => {
    await importFiles(context.db, [failing(`${'some words '.repeat(20)}then ECONNREFUSED at last`)]);
    expect((await search('econnrefused'))[0].match.text).toMatch(/^….{30}ECONNREFUSED at last$/);
  });

  test('Find counts each match in a call and its result', async () => {
    const made = call('t1', 'Bash', { command: 'grep Écho' });
    await importFiles(context.db, [[init(), made, toolResult('t1', 'écho, écho and ÉCHO')]]);
    expect((await findText(context.db, 's1', 'écho')).items).toEqual([{ key: made.uuid, seq: 2, hits: 4 }]);
  });
});
