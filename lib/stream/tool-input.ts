import { fields, text } from './raw';

/** The inputs that say most about a call, in the CLI's built-in tools. */
const SUBJECT_FIELDS = [
  'command',
  'file_path',
  'notebook_path',
  'pattern',
  'url',
  'query',
  'description',
  'skill',
  'path',
];

/** What a tool was asked to work on: a command, a file, a pattern. */
export function subjectOfCall(input: unknown): string | undefined {
  const given = fields(input);
  return [...SUBJECT_FIELDS.map((field) => given[field]), ...Object.values(given)].map(text).find(Boolean);
}

export function commandOfCall(tool: string, input: unknown): string | undefined {
  return tool === 'Bash' ? text(fields(input).command) : undefined;
}
