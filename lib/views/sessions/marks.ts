import { z } from 'zod';

/** The events of a session that a reader can jump between, such as its errors or the matches of a search. */
export const marksSchema = z.object({
  items: z.array(z.object({ key: z.string(), seq: z.int() })),
  isCut: z.boolean().describe('There are more. These are the first in the range or, with `before`, the last.'),
});

export type Marks = z.infer<typeof marksSchema>;
export type Mark = Marks['items'][number];

const seq = z.coerce.number().min(-1).optional();

export const seqRangeSchema = z.object({ after: seq, before: seq });
