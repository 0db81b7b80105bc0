import { randomUUID } from 'node:crypto';
import http from 'node:http';
import { json } from 'node:stream/consumers';
import { listening } from '../support/receiver';

export const say = (text) => ({ type: 'text', text });
export const use = (name, input) => ({
  type: 'tool_use',
  id: `toolu_${randomUUID().replaceAll('-', '')}`,
  name,
  input,
});

function stream(response, message) {
  const send = (type, fields) => response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`);
  const { content, stop_reason, usage } = message;
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  send('message_start', {
    message: { ...message, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } },
  });
  for (const [index, block] of content.entries()) {
    const isText = block.type === 'text';
    send('content_block_start', { index, content_block: isText ? say('') : { ...block, input: {} } });
    send('content_block_delta', {
      index,
      delta: isText
        ? { type: 'text_delta', text: block.text }
        : { type: 'input_json_delta', partial_json: JSON.stringify(block.input) },
    });
    send('content_block_stop', { index });
  }
  send('message_delta', { delta: { stop_reason, stop_sequence: null }, usage });
  send('message_stop');
  response.end();
}

/**
 * A stand-in for the Messages API. Each request takes the next step of the script: a list of content blocks, an error
 * as `{ status, type, message }`, or 'hang'. `billed` adds up what it answered.
 */
export async function scriptedApi(script) {
  const steps = [...script];
  const requests = [];
  const billed = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
  const server = http.createServer(async (request, response) => {
    if (request.method !== 'POST' || new URL(request.url, 'http://api').pathname !== '/v1/messages')
      return response.writeHead(404).end();
    const { model, messages, tools, stream: isStreamed } = await json(request);
    // A terminal session also asks for a title, which must not use up a step.
    const isScripted = tools?.length > 0;
    if (isScripted) requests.push(JSON.stringify(messages));
    const step = (isScripted && steps.shift()) || [say('Nothing more is scripted.')];
    if (step === 'hang') return;
    if (step.status)
      return response
        .writeHead(step.status, { 'content-type': 'application/json' })
        .end(JSON.stringify({ type: 'error', error: step }));

    const used = {
      input: 7,
      output: 90,
      cacheRead: billed.cacheWrite,
      cacheWrite: billed.cacheWrite === 0 ? 20_000 : 600,
    };
    for (const kind of Object.keys(billed)) billed[kind] += used[kind];
    const message = {
      id: `msg_${randomUUID().replaceAll('-', '')}`,
      type: 'message',
      role: 'assistant',
      model,
      content: step,
      stop_reason: step.some(({ type }) => type === 'tool_use') ? 'tool_use' : 'end_turn',
      usage: {
        input_tokens: used.input,
        output_tokens: used.output,
        cache_read_input_tokens: used.cacheRead,
        cache_creation_input_tokens: used.cacheWrite,
      },
    };
    if (isStreamed) stream(response, message);
    else response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(message));
  });
  return { url: `http://127.0.0.1:${await listening(server)}`, billed, requests, stepsLeft: () => steps.length };
}
