import { z } from 'zod';
import { awaitCommands } from '@/lib/control/handover';
import { route } from '@/lib/http/route';
import { name } from '@/lib/wire/fields';

export const POST = route('ingest', async ({ request, runtime, body, isStillAllowed }) => {
  const poll = await body(z.object({ sourceId: name, secret: name }));
  const askedAt = runtime.now();
  const commands = await awaitCommands(runtime, poll, request.signal);
  return { commands: commands.length > 0 && (await isStillAllowed()) ? commands : [], heldMs: runtime.now() - askedAt };
});
