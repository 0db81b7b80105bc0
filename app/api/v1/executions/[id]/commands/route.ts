import { z } from 'zod';
import { stopExecution } from '@/lib/control/stop-execution';
import { route } from '@/lib/http/route';
import { idParams } from '@/lib/query/params';

export const POST = route(
  {
    right: 'respond',
    summary: 'Stop a whole execution',
    params: idParams,
    body: z.object({ type: z.literal('stop') }),
    status: 202,
    response: z.object({ commands: z.int().describe('How many of its commands were told to stop.') }),
    audit: 'command.send',
  },
  async ({ runtime: { db, bus, now }, params, principal }) => {
    const sourceIds = await stopExecution(db, params.id, principal.name, now());
    for (const id of sourceIds) await bus.publishCommand(id);
    return { commands: sourceIds.length };
  },
);
