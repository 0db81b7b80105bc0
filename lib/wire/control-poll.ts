// The request with which an agent waits for commands, and its response. The agent imports only the types.
import { z } from 'zod';
import { COMMAND_TYPES } from './control';
import { name } from './fields';
import { ANSWER_TYPES } from './waits';

export const pollSchema = z.object({ sourceId: name, secret: name });

const commandSchema = z.object({
  id: z.string(),
  type: z.enum([...COMMAND_TYPES, ...ANSWER_TYPES]),
  text: z.string().optional(),
  request: z.string().optional().describe('The id of the request that this answers.'),
  answers: z.array(z.string()).optional().describe('One answer for each of the request’s questions, in order.'),
  validForMs: z
    .number()
    .describe('How long until the command expires. It is not a time of day, because clocks may differ.'),
});

export const pollResponseSchema = z.object({
  commands: z.array(commandSchema),
  heldMs: z.number().describe('How long the server held this request before it answered.'),
});

export type Poll = z.infer<typeof pollSchema>;
export type Command = z.infer<typeof commandSchema>;
