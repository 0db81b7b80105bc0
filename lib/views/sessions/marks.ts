import { z } from 'zod';
import type { FoundEvents } from '@/lib/events/store';

/** The events of a session that a reader can jump between, such as its errors or the matches of a search. */
export type Marks = FoundEvents;
export type Mark = Marks['items'][number];

const seq = z.coerce.number().min(-1).optional();

export const seqRangeSchema = z.object({ after: seq, before: seq });
