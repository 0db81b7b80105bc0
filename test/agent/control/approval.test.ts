import { expect, test } from 'vitest';
import { Approval } from '@/agent/control/approval';
import { DeliveryError } from '@/agent/delivery/failure';

/** The first send fails. The terminal answers as soon as the request is on the dashboard. */
async function sentAfter(failure, isAskedElsewhere) {
  const sent = [];
  async function sendOrFail([{ events }]) {
    sent.push(...events.map(({ meta }) => meta.outcome ?? meta.kind));
    if (sent.length === 1) throw new DeliveryError(failure, 'It failed.');
    approval.cancel('elsewhere');
    return { rejected: [], atRest: [] };
  }
  const agent = {
    privacy: { patterns: [], hashKey: 'key' },
    project: 'api',
    post: () => new Promise(() => {}),
    client: { sendOrFail },
  };
  const options = { sessionId: 's1', isAskedElsewhere: () => isAskedElsewhere };
  const approval = new Approval(agent, { tool: 'Bash', input: {} }, options);
  await approval.ask(() => sent.push('decision'));
  return sent;
}

test.each([true, false])('a request is sent again after an outage (asked elsewhere: %s)', async (isAskedElsewhere) => {
  expect(await sentAfter('outage', isAskedElsewhere)).toEqual(['wait', 'wait', 'elsewhere']);
});

test('a request is not sent again when the token is refused', async () => {
  expect(await sentAfter('token', true)).toEqual(['wait', 'withdrawn']);
});
