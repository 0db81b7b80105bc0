import { route } from '@/lib/http/route';
import { awaitCommands } from '@/lib/live/command-poll';
import { pollResponseSchema, pollSchema } from '@/lib/wire/control-poll';

export const POST = route(
  {
    right: 'ingest',
    summary: 'Wait for a run’s commands',
    body: pollSchema,
    response: pollResponseSchema,
    audit: null,
    // A poll that was answered early would go on waiting, and could take a command that nobody then receives.
    ignoresOutage: true,
  },
  async ({ request, runtime, body, isStillAllowed }) => {
    const askedAt = runtime.now();
    const commands = await awaitCommands(runtime, body, request.signal);
    return {
      commands: commands.length > 0 && (await isStillAllowed()) ? commands : [],
      heldMs: runtime.now() - askedAt,
    };
  },
);
