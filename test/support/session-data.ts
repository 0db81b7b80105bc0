// Reads all that a caller can see of a session, so that two ways of storing it can be compared.

import { findErrors, findText, loadEventsAfter } from '@/lib/events/store';
import { compactStep } from '@/lib/pipeline/compact';
import { loadSteps } from '@/lib/views/costs/steps';
import { loadSession } from '@/lib/views/sessions/detail';
import { listEvents } from '@/lib/views/sessions/events';
import { loadTimeline } from '@/lib/views/sessions/timeline';
import { DAY, readContextAt, T0 } from './feed';

export async function allEvents(db, id, filter = {}) {
  const items = [];
  for (let cursor; cursor !== null; ) {
    const page = await listEvents(db, id, { limit: 200, cursor, ...filter });
    items.push(...page.items);
    cursor = page.nextCursor;
  }
  return items;
}

export async function sessionData(db, id, word = 'e') {
  const timeline = await loadTimeline(db, id, T0);
  return {
    session: await loadSession(db, id, readContextAt()),
    keys: (await loadEventsAfter(db, id, 0)).map(({ key }) => key),
    events: await allEvents(db, id),
    lastPage: (await listEvents(db, id, { limit: 5, before: 'end' })).items,
    ofOneTool: await allEvents(db, id, { tool: timeline.tools[0] }),
    timeline,
    steps: await loadSteps(db, id),
    errors: await findErrors(db, id),
    found: await findText(db, id, word),
  };
}

export async function compactAll(db, now = T0 + DAY) {
  let steps = 0;
  while (await compactStep(db, now)) steps++;
  return steps;
}
