import { z } from 'zod';
import { answerRequestSchema, sendAnswer } from '@/lib/control/answers';
import { commandRequestSchema, commandSummarySchema, listCommands, sendCommand } from '@/lib/control/commands';
import { route } from '@/lib/http/route';
import { pageSchema } from '@/lib/query/page-schema';
import { pageQuery } from '@/lib/query/paging';
import { idParams } from '@/lib/query/params';

export const GET = route(
  {
    right: 'read',
    summary: 'List the commands sent to a session',
    params: idParams,
    query: pageQuery,
    response: pageSchema(commandSummarySchema),
  },
  ({ runtime, params, query, readContext }) => listCommands(runtime.db, params.id, query, readContext),
);

export const POST = route(
  {
    right: 'respond',
    summary: 'Stop or steer a run, or answer its request',
    params: idParams,
    body: z.discriminatedUnion('type', [commandRequestSchema, answerRequestSchema]),
    status: 202,
    response: commandSummarySchema,
    audit: 'command.send',
    auditDetails: ({ body }) => ({ type: body.type, request: 'request' in body ? body.request : undefined }),
  },
  async ({ runtime: { db, bus, now }, principal, params: { id }, body }) => {
    const { command, sourceId } = await ('request' in body
      ? sendAnswer(db, id, body, principal.name, now())
      : sendCommand(db, id, body, principal.name, now()));
    await bus.publishCommand(sourceId);
    await bus.publish([id]);
    return command;
  },
);
