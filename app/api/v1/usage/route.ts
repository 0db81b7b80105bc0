import { z } from 'zod';
import { route } from '@/lib/http/route';
import { storeUsageReport } from '@/lib/sessions/store/usage-report';
import { dollars, instant, name } from '@/lib/wire/fields';

const windowSchema = z.object({ name, utilization: z.number().min(0).max(10), resetsAt: instant });

export const POST = route(
  {
    right: 'ingest',
    summary: 'Report a terminal session’s usage limits and running cost',
    body: z.object({ sessionId: name, totalUsd: dollars.optional(), windows: z.array(windowSchema).max(10) }),
    response: z.object({ stored: z.boolean().describe('False if no event of this session has arrived yet.') }),
    audit: null,
  },
  async ({ runtime: { db, bus, now }, body }) => {
    const stored = await storeUsageReport(db, body, now());
    if (stored) await bus.publish([body.sessionId]);
    return { stored };
  },
);
