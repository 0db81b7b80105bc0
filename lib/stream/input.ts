// The lines that the CLI reads with `--input-format stream-json`.
import { blocksOf, textOf } from './messages/blocks';
import { fields, parseJson } from './raw';

const line = (message: object): string => `${JSON.stringify(message)}\n`;

export const promptLine = (content: string): string => line({ type: 'user', message: { role: 'user', content } });

export const CLEAR_PROMPT = '/clear';

/** The CLI has two more names for this command. */
export const isClear = (prompt = ''): boolean => /^\/(?:clear|reset|new)(?:\s|$)/.test(prompt);

export const interruptLine = (id: string): string =>
  line({ type: 'control_request', request_id: `runvigil-${id}`, request: { subtype: 'interrupt' } });

/** Returns undefined unless the line begins a turn. */
export function promptIn(given: string): { text?: string } | undefined {
  const { type, message, shouldQuery } = fields(parseJson(given));
  return type === 'user' && shouldQuery !== false ? { text: textOf(blocksOf(fields(message).content)) } : undefined;
}
