import fs from 'node:fs';
import path from 'node:path';
import { codeOf, messageOf, UserError } from '../errors';

const patternsFile = (home: string): string => path.join(home, 'redact.txt');

/** The error message leaves the pattern out, because a pattern may itself hold a secret. */
function compile(source: string, where: string): RegExp {
  try {
    return new RegExp(source, 'g');
  } catch (error) {
    throw new UserError(`${where} is not a valid regular expression (${messageOf(error).split(': ').at(-1)}).`);
  }
}

function linesOf(file: string): string[] {
  try {
    return fs
      .readFileSync(file, 'utf8')
      .split('\n')
      .map((line) => line.trim());
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return [];
    throw new UserError(`Cannot read ${file}: ${messageOf(error)}`);
  }
}

/** Loads the user's own redaction patterns, from `--redact` and from `redact.txt` in the agent's home. */
export function loadPatterns(home: string, given: string[]): RegExp[] {
  const file = patternsFile(home);
  return [
    ...given.map((source) => compile(source, 'A --redact pattern')),
    ...linesOf(file).flatMap((line, index) =>
      line === '' || line.startsWith('#') ? [] : compile(line, `Line ${index + 1} of ${file}`),
    ),
  ];
}
