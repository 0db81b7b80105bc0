import { commandSchema, listCommands, sendCommand } from '@/lib/control/commands';
import { ANY_LIST } from '@/lib/http/contract';
import { route } from '@/lib/http/route';
import { pageQuery } from '@/lib/query/paging';
import { idParams } from '@/lib/query/params';

export const GET = route(
  {
    right: 'read',
    summary: 'List the commands sent to a session’s latest run',
    params: idParams,
    query: pageQuery,
    response: ANY_LIST,
  },
  ({ runtime, params, query }) => listCommands(runtime.db, params.id, query, runtime.now()),
);

export const POST = route(
  {
    right: 'respond',
    summary: 'Stop or steer a run',
    params: idParams,
    body: commandSchema,
    status: 202,
    audit: 'command.send',
    auditDetails: ({ body: { type } }) => ({ type }),
  },
  async ({ runtime: { db, bus, now }, principal, params: { id }, body }) => {
    const { command, sourceId } = await sendCommand(db, id, body, principal.name, now());
    await bus.publishCommand(sourceId);
    await bus.publish([id]);
    return command;
  },
);
