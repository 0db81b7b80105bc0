import { z } from 'zod';

/** Marks are the events that someone can jump between in a transcript, such as errors or the matches of a search. */
export const marksSchema = z.object({
  items: z.array(
    z.object({
      key: z.string(),
      seq: z.int(),
      hits: z.int().describe('How often the event and its calls’ results hold the text `q`. It is 1 for an error.'),
    }),
  ),
  isCut: z.boolean().describe('There are more. These are the first in the range or, with `before`, the last.'),
});

export type Marks = z.infer<typeof marksSchema>;
export type Mark = Marks['items'][number];

const seq = z.coerce.number().min(-1).optional();

export const seqRangeSchema = z.object({ after: seq, before: seq });
