import { commandSchema, listCommands, sendCommand } from '@/lib/control/commands';
import { pageQuery } from '@/lib/http/paging';
import { idParams } from '@/lib/http/params';
import { route } from '@/lib/http/route';

export const GET = route('read', ({ runtime, params, query }) =>
  listCommands(runtime.db, params(idParams).id, query(pageQuery), runtime.now()),
);

export const POST = route('respond', async ({ runtime: { db, bus, now }, principal, params, body }) => {
  const { id } = params(idParams);
  const { command, sourceId } = await sendCommand(db, id, await body(commandSchema), principal.name, now());
  await bus.publishCommand(sourceId);
  await bus.publish([id]);
  return Response.json(command, { status: 202 });
});
