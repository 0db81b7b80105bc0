import { z } from 'zod';
import { groupBy, sum } from '@/lib/base/collections';
import { AppError, describeIssues, parseInput } from '@/lib/base/errors';
import type { SendingToken } from '@/lib/hosts/store';
import { type Batch, envelopeSchema, type SourceReport, sourceSchema } from '@/lib/wire/batch';
import { eventSchema, isShallow, type WireEvent } from '@/lib/wire/event';
import { name } from '@/lib/wire/fields';
import { MAX_BATCH_EVENTS, MAX_BATCH_PARTS, WIRE_VERSION } from '@/lib/wire/limits';
import type { FailedPart } from '../set-aside/store';

export interface Rejection {
  sourceId: string;
  sessionId: string | null;
  position: number;
  reason: string;
  payload: unknown;
}

export interface CheckedBatch extends Batch {
  /** This is missing for the admin token. */
  token?: SendingToken;
  rejected: Rejection[];
  /** These parts are set aside, and are not among `parts`. */
  failedParts: FailedPart[];
  /** The sources in `delivered` whose events the server lacks. */
  missing?: string[];
}

/** Each fault takes time and memory to describe, and a small request can hold millions. */
const MAX_FAULTS = 100_000;

const outline = z.object({ version: z.number(), parts: z.array(z.unknown()).catch([]) });

/** A source is checked afterwards, as an event is, so that a bad one does not block the rest of its host's batch. */
const looseEnvelope = envelopeSchema.extend({
  parts: z.array(
    z.object({
      source: z.looseObject({ id: name }).refine((source) => isShallow(source), 'is nested too deeply'),
      events: z.array(z.unknown()),
    }),
  ),
});

const eventLocation = z
  .object({ position: z.int().catch(-1), sessionId: name.nullable().catch(null) })
  .catch({ position: -1, sessionId: null });

const tooMany = (limit: number, what: string): AppError =>
  new AppError('too_large', `A batch may hold ${limit} ${what}.`);

/** The source is kept as it came, and is checked again when its events are tried again. */
function failedPartsOf(source: object, all: WireEvent[], reason: string): FailedPart[] {
  return [...groupBy(all, ({ sessionId }) => sessionId)].map(([sessionId, events]) => ({
    sessionId,
    reason,
    part: { source: source as SourceReport, events },
  }));
}

export function validateBatch(body: unknown): CheckedBatch {
  const { version, parts: rawParts } = parseInput(outline, body);
  if (version > WIRE_VERSION) {
    throw new AppError(
      'unsupported_version',
      `This server reads batches up to version ${WIRE_VERSION}, not ${version}. Upgrade it.`,
    );
  }
  if (rawParts.length > MAX_BATCH_PARTS) throw tooMany(MAX_BATCH_PARTS, 'parts');
  const envelope = parseInput(looseEnvelope, body);
  if (sum(envelope.parts.map(({ events }) => events.length)) > MAX_BATCH_EVENTS)
    throw tooMany(MAX_BATCH_EVENTS, 'events');

  const batch: CheckedBatch = { ...envelope, parts: [], rejected: [], failedParts: [] };
  let faults = 0;
  const describe = (error: z.ZodError): string => {
    faults += error.issues.length;
    if (faults > MAX_FAULTS) throw tooMany(MAX_FAULTS, 'invalid values');
    return describeIssues(error);
  };

  for (const { source, events: payloads } of envelope.parts) {
    const events = payloads.flatMap((payload) => {
      const parsed = eventSchema.safeParse(payload);
      if (parsed.success) return parsed.data;
      batch.rejected.push({
        sourceId: source.id,
        ...eventLocation.parse(payload),
        reason: describe(parsed.error),
        payload,
      });
      return [];
    });
    const parsed = sourceSchema.safeParse(source);
    if (parsed.success) batch.parts.push({ source: parsed.data, events });
    else batch.failedParts.push(...failedPartsOf(source, events, `The source is invalid: ${describe(parsed.error)}`));
  }
  return batch;
}
