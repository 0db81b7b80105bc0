// The compiler accepts a result that has more fields than its schema. Parsing drops those, so these tests notice them.
import { expect, test } from 'vitest';
import { pageSchema } from '@/lib/query/page-schema';
import { alertDetailSchema, loadAlert } from '@/lib/views/alerts/detail';
import { costReport, costReportSchema } from '@/lib/views/costs/report';
import { costReview, costReviewSchema } from '@/lib/views/costs/review';
import { endedRunsSchema, loadEndedRuns } from '@/lib/views/costs/runs';
import { loadSteps, stepsSchema } from '@/lib/views/costs/steps';
import { filterChoices, filterChoicesSchema } from '@/lib/views/filters/choices';
import { findingSchema, listFindings } from '@/lib/views/health/findings';
import { healthReport, healthReportSchema } from '@/lib/views/health/report';
import { hostSummarySchema, listHosts } from '@/lib/views/hosts/list';
import { loadProject, projectDetailSchema } from '@/lib/views/projects/detail';
import { listProjects, projectSummarySchema } from '@/lib/views/projects/list';
import { loadSession, sessionDetailSchema } from '@/lib/views/sessions/detail';
import { eventPageSchema, listEvents } from '@/lib/views/sessions/events';
import { loadOverview, overviewSchema } from '@/lib/views/sessions/overview';
import { loadTimeline, sessionTimelineSchema } from '@/lib/views/sessions/timeline';
import { loadStorage, storageSchema } from '@/lib/views/storage';
import { onOneDatabase } from '../../support/databases';
import { allSessions, DAY, importFiles, T0 } from '../../support/feed';
import { init, result } from '../../support/messages';
import { recording } from '../../support/recordings';
import { Timeline } from '../../support/timeline';

const RECORDINGS = ['mcp', 'max-turns', 'permission-denied', 'rate-limit-oauth', 'retries-exhausted', 'subagent'];

const expectToMatch = (schema, value) => expect(schema.parse(value)).toEqual(value);

onOneDatabase((context) => {
  test('views return exactly the fields that their schemas declare', async () => {
    const { db } = context;
    await importFiles(
      db,
      RECORDINGS.map((name) => recording(`2.1.358/${name}`).stream),
      { project: 'api' },
    );
    const timeline = new Timeline(db);
    await timeline.channel();
    await timeline.finishedRun([init(), result({ is_error: true })]);
    const [alert] = await timeline.at(60_000);
    const { readContext } = timeline;
    const [page, scope] = [{ limit: 200 }, { timeZone: 'UTC' }];

    const sessions = await allSessions(db);
    expect(sessions).toHaveLength(RECORDINGS.length + 1);
    for (const { id } of sessions) {
      expectToMatch(sessionDetailSchema, await loadSession(db, id, readContext));
      expectToMatch(eventPageSchema, await listEvents(db, id, page));
      expectToMatch(sessionTimelineSchema, await loadTimeline(db, id, T0));
      expectToMatch(stepsSchema, await loadSteps(db, id));
    }
    expectToMatch(alertDetailSchema, await loadAlert(db, alert.id, readContext));
    expectToMatch(overviewSchema, await loadOverview(db, readContext));
    expectToMatch(costReportSchema, await costReport(db, { ...scope, groupBy: 'day', thenBy: 'model' }));
    expectToMatch(costReviewSchema, await costReview(db, scope));
    expectToMatch(endedRunsSchema, await loadEndedRuns(db, scope));
    expectToMatch(filterChoicesSchema, await filterChoices(db));
    expectToMatch(healthReportSchema, await healthReport(db, { from: T0 - 365 * DAY, now: T0 }));
    expectToMatch(pageSchema(findingSchema), await listFindings(db, page));
    expectToMatch(pageSchema(hostSummarySchema), await listHosts(db, page, T0));
    expectToMatch(pageSchema(projectSummarySchema), await listProjects(db, page));
    expectToMatch(projectDetailSchema, await loadProject(db, 'api', 'UTC', T0));
    expectToMatch(storageSchema, await loadStorage(db, T0));
  });
});
