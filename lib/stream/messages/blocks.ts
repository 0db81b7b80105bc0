import { type Fields, fields, list, name, text } from '../raw';

/** A message's content, which the CLI writes either as a string or as a list of blocks. */
export function blocksOf(content: unknown): Fields[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : list(content).map(fields);
}

const SHOWN_ELSEWHERE = new Set(['tool_use', 'tool_result', 'thinking', 'redacted_thinking']);

function readable(block: Fields): string | undefined {
  if (block.type === 'text') return text(block.text);
  const type = name(block.type);
  if (!type || SHOWN_ELSEWHERE.has(type)) return undefined;
  const detail = name(fields(block.source).media_type ?? block.mimeType ?? block.tool_name);
  return detail ? `[${type}: ${detail}]` : `[${type}]`;
}

/** The blocks' text, with a placeholder for each image, document or other attachment. */
export function textOf(blocks: Fields[]): string | undefined {
  return text(blocks.flatMap((block) => readable(block) ?? []).join('\n'));
}
