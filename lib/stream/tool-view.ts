// Converts the input of each built-in tool into a form that a page can draw.
import { revealHidden } from '@/lib/wire/text';
import { count, fields, list, text } from './raw';

export interface Edit {
  before: string;
  after: string;
}

export interface Todo {
  text: string;
  state: 'done' | 'doing' | 'open';
}

export type ToolView =
  | { view: 'command'; command: string; description?: string }
  | { view: 'edits'; path?: string; edits: Edit[]; isEverywhere: boolean }
  | { view: 'file'; path: string; lines?: string }
  | { view: 'todos'; todos: Todo[] }
  | { view: 'task'; prompt: string; agent?: string }
  | { view: 'arguments'; entries: [string, unknown][] }
  | { view: 'json'; input: unknown };

const WITH_PLAIN_ARGUMENTS =
  /^(?:Grep|Glob|LS|WebSearch|WebFetch|ToolSearch|Skill|Task(?:Create|Update|Get|List)|mcp__.+)$/;

function editsOf(given: unknown[]): Edit[] | undefined {
  const edits = given.map(fields).map(({ old_string: before, new_string: after }) => ({ before, after }));
  return edits.length > 0 && edits.every(({ before, after }) => typeof before === 'string' && typeof after === 'string')
    ? (edits as Edit[])
    : undefined;
}

function linesOf(offset: number | undefined, limit: number | undefined): string | undefined {
  if (limit === undefined) return offset === undefined ? undefined : `from line ${offset}`;
  return `lines ${offset || 1} to ${(offset || 1) + limit - 1}`;
}

function knownView(tool: string, input: unknown): ToolView | undefined | '' {
  const given = fields(input);
  const path = text(given.file_path);
  switch (tool) {
    case 'Bash':
      return typeof given.command === 'string'
        ? { view: 'command', command: given.command, description: text(given.description) }
        : undefined;
    case 'Edit':
    case 'MultiEdit':
    case 'Write': {
      const edits = editsOf(
        tool === 'Write'
          ? [{ old_string: '', new_string: given.content }]
          : tool === 'Edit'
            ? [given]
            : list(given.edits),
      );
      return edits && { view: 'edits', path, edits, isEverywhere: given.replace_all === true };
    }
    case 'Read':
      return path && { view: 'file', path, lines: linesOf(count(given.offset), count(given.limit)) };
    case 'TodoWrite': {
      const todos = list(given.todos)
        .map(fields)
        .map(
          ({ content, status }): Todo => ({
            text: text(content) ?? '',
            state: status === 'completed' ? 'done' : status === 'in_progress' ? 'doing' : 'open',
          }),
        );
      return todos.length > 0 ? { view: 'todos', todos } : undefined;
    }
    case 'Agent':
    case 'Task':
      return typeof given.prompt === 'string'
        ? { view: 'task', prompt: given.prompt, agent: text(given.subagent_type) }
        : undefined;
    default:
      return WITH_PLAIN_ARGUMENTS.test(tool) && given === input
        ? { view: 'arguments', entries: Object.entries(given) }
        : undefined;
  }
}

/** An input that does not have its tool's usual shape is shown as it is. */
export const viewOfCall = (tool: string, input: unknown): ToolView => knownView(tool, input) || { view: 'json', input };

/** The fields of an input that each view draws. */
const DRAWN_FIELDS: Record<string, string[]> = {
  Bash: ['command', 'description'],
  Edit: ['file_path', 'old_string', 'new_string'],
  Write: ['file_path', 'content'],
  ExitPlanMode: ['plan'],
};

/** Unlike `viewOfCall` this shows every field and every hidden character, because any can change what the tool does. */
export function viewsOfRequest(tool: string, input: unknown): ToolView[] {
  const given = fields(input);
  const entries = Object.entries(given).map(([field, value]): [string, string] => [
    revealHidden(field),
    revealHidden(typeof value === 'string' ? value : JSON.stringify(value, null, 2)),
  ]);
  const drawn = Object.hasOwn(DRAWN_FIELDS, tool) ? (DRAWN_FIELDS[tool] ?? []) : [];
  const isDrawn = ([field]: [string, string]): boolean => drawn.includes(field) && typeof given[field] === 'string';
  const main = Object.fromEntries(entries.filter(isDrawn));
  const view = main.plan ? { view: 'task' as const, prompt: main.plan } : drawn.length > 0 && knownView(tool, main);
  return view
    ? [view, { view: 'arguments', entries: entries.filter((entry) => !isDrawn(entry)) }]
    : [{ view: 'arguments', entries }];
}
