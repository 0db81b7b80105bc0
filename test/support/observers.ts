// The parts that a hook and a watcher of session files send. Every time is given as the time elapsed since T0.
import { createHash } from 'node:crypto';
import { Observer } from '@/agent/delivery/observer';
import { requestWait } from '@/lib/stream/messages/waits';
import { T0 } from './feed';
import { nextUuid } from './ids';

const AGENT = { privacy: { patterns: [], hashKey: 'key' }, tags: {} };

function observe(waitOf, sessionId = 's1') {
  const [id, secret] = [nextUuid(), nextUuid()];
  const observer = new Observer(AGENT, id, sessionId, createHash('sha256').update(secret).digest('hex'));
  return {
    id,
    secret,
    begin: (elapsed = 0) => observer.begin(waitOf(id), T0 + elapsed),
    heartbeat: () => observer.heartbeat(),
    end: (outcome, elapsed, commandId) =>
      observer.end({ meta: { kind: 'wait_end', id, outcome, commandId } }, T0 + elapsed),
  };
}

export const hookFor = (tool, input, sessionId, asker) =>
  observe((id) => requestWait(id, { tool, input }, { isAnswerable: true, ...asker }), sessionId);

export const promptOnScreen = (waitsFor = 'permission') => observe((id) => ({ meta: { kind: 'wait', id, waitsFor } }));

export const processEnd = (elapsed) =>
  new Observer(AGENT, nextUuid(), 's1').end({ meta: { kind: 'process_end' } }, T0 + elapsed);

export const QUESTIONS = {
  questions: [
    { question: 'Which database?', options: [{ label: 'staging', description: 'Safe' }, { label: 'production' }] },
    { question: 'Which checks?', options: [{ label: 'lint' }, { label: 'tests' }], multiSelect: true },
  ],
};
