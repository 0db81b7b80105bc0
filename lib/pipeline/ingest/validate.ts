import { z } from 'zod';
import { AppError, describeIssues, parseInput } from '@/lib/base/errors';
import { type Batch, envelopeSchema } from '@/lib/wire/batch';
import { eventSchema } from '@/lib/wire/event';
import { name } from '@/lib/wire/fields';
import { MAX_BATCH_EVENTS, MAX_BATCH_PARTS, WIRE_VERSION } from '@/lib/wire/limits';

export interface Rejection {
  sourceId: string;
  sessionId: string | null;
  position: number;
  reason: string;
  payload: unknown;
}

export interface CheckedBatch extends Batch {
  rejected: Rejection[];
}

const outline = z.object({ version: z.number(), parts: z.array(z.unknown()).catch([]) });
const eventLocation = z
  .object({ position: z.int().catch(-1), sessionId: name.nullable().catch(null) })
  .catch({ position: -1, sessionId: null });

const tooMany = (limit: number, what: string): AppError =>
  new AppError('too_large', `A batch may hold ${limit} ${what}.`);

export function validateBatch(body: unknown): CheckedBatch {
  const { version, parts: rawParts } = parseInput(outline, body);
  if (version > WIRE_VERSION) {
    throw new AppError(
      'unsupported_version',
      `This server reads batches up to version ${WIRE_VERSION}, not ${version}. Upgrade it.`,
    );
  }
  if (rawParts.length > MAX_BATCH_PARTS) throw tooMany(MAX_BATCH_PARTS, 'parts');
  const envelope = parseInput(envelopeSchema, body);
  if (envelope.parts.reduce((count, part) => count + part.events.length, 0) > MAX_BATCH_EVENTS)
    throw tooMany(MAX_BATCH_EVENTS, 'events');

  const rejected: Rejection[] = [];
  const parts = envelope.parts.map(({ source, events }) => ({
    source,
    events: events.flatMap((payload) => {
      const parsed = eventSchema.safeParse(payload);
      if (parsed.success) return parsed.data;
      rejected.push({
        sourceId: source.id,
        ...eventLocation.parse(payload),
        reason: describeIssues(parsed.error),
        payload,
      });
      return [];
    }),
  }));
  return { ...envelope, parts, rejected };
}
