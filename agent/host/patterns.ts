import fs from 'node:fs';
import path from 'node:path';
import { codeOf, messageOf, UserError } from '../errors';

const patternsFile = (home: string): string => path.join(home, 'redact.txt');

/** The error leaves the pattern out, which may itself be a secret. */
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

/** The user's own patterns to redact, from the flags and from the file in the agent's home. */
export function loadPatterns(home: string, given: string[]): RegExp[] {
  const file = patternsFile(home);
  return [
    ...given.map((source) => compile(source, 'A --redact pattern')),
    ...linesOf(file).flatMap((line, index) =>
      line === '' || line.startsWith('#') ? [] : compile(line, `Line ${index + 1} of ${file}`),
    ),
  ];
}
