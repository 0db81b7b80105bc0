import { expect, test } from 'vitest';
import { readCommandLine } from '@/lib/stream/command-line';

const wordsOf = (line) => line.match(/'[^']*'|\S+/g).map((word) => word.replaceAll("'", ''));

function read(line, stdio = {}) {
  const [command, ...args] = wordsOf(line);
  return readCommandLine(command, args, { stdoutIsTerminal: false, stdinHasData: true, ...stdio });
}

test('a plain claude -p gains the stream flags, ahead of any --', () => {
  expect(read('/usr/bin/claude -p --verbose -- hi').args.join(' ')).toBe(
    '-p --verbose --output-format stream-json --include-partial-messages -- hi',
  );
});

test.each([
  'claude -p hi --output-format json',
  'claude -p hi --output-format=text',
  'claude -p --help',
  'claude mcp list',
  'claude a-future-subcommand',
  'claude --future-flag mcp list',
  'claude --bg Go',
  'claude --version',
  'mkdir -p claude',
  'nice make claude',
  'env CLI=/usr/bin/claude ./loop.sh -p',
  './claude.sh Go',
  'docker run image claude -p hi',
])('%s stays as it is', (line) => {
  expect(read(line)).toMatchObject({ isPlainPrint: false, args: line.split(' ').slice(1) });
});

test.each([
  ['claude -p hi', 'hi'],
  ['claude --model opus -p --verbose hi', 'hi'],
  ['claude -p --allowedTools Read Bash --max-turns 3 hi', 'hi'],
  ['npx @anthropic-ai/claude-code -p hi', 'hi'],
  ['claude -p --resume abc', undefined],
  ['ssh -p 22 host', undefined],
  ['claude -p --safe-mode hi', 'hi'],
  ['claude -p --restricted --brief hi', 'hi'],
  ['claude -p --from-pr 12 hi', 'hi'],
  ['claude --from-pr -p hi', 'hi'],
  ['claude -p -rabc hi', 'hi'],
  ['claude -p --tools=Read hi', 'hi'],
  ['claude -p --tools Read hi', undefined],
  ["claude -p --append-system-prompt '- Be brief' hi", 'hi'],
  ['npx -p @anthropic-ai/claude-code claude -p hi', 'hi'],
  ["claude -p --future-switch 'Fix the build'", 'Fix the build'],
  ['claude -p --future-switch /review', '/review'],
  ["claude -p --future-list a b 'Fix the build' --model opus", 'Fix the build'],
  ["claude -p hi --future-option 'Two words'", 'hi'],
  ['claude -p --future-option fast', undefined],
  [`claude -p --future-option '{"a": 1}'`, undefined],
])('the prompt of %s is %s', (line, prompt) => expect(read(line).prompt).toBe(prompt));

test.each([
  ['claude -p hi -c', true],
  ['claude -p hi --resume=abc', true],
  ['claude -p hi --from-pr 12', true],
  ['claude -p hi --append-system-prompt -c', false],
  ['sh -c script', false],
])('%s is a resume: %s', (line, resumed) => expect(read(line).resumed).toBe(resumed));

test.each(['claude -pc hi', 'timeout 60 claude -p hi'])('%s gains them too', (line) => {
  expect(read(line)).toMatchObject({ isPlainPrint: true, prompt: 'hi' });
});

test('one word after an unknown flag is the prompt when stdin cannot hold it', () => {
  expect(read('claude -p --future-switch hi', { stdinHasData: false }).prompt).toBe('hi');
});

test.each([
  "claude 'Say hi'",
  "timeout -s KILL 60 env A=1 claude --model opus 'Say hi'",
  "npx claude@2.1.358 'Say hi'",
])('%s prints when its output is piped, and is interactive on a terminal', (line) => {
  expect(read(line)).toMatchObject({ isPlainPrint: true, isInteractive: false, prompt: 'Say hi' });
  expect(read(line, { stdoutIsTerminal: true })).toMatchObject({ isPlainPrint: false, isInteractive: true });
});

test.each([
  ['claude -p hi', true],
  ['docker run image claude -p hi --output-format stream-json', true],
  ['claude -p hi --output-format text', false],
  ['./loop.sh', false],
])('%s is known to write messages: %s', (line, expected) => expect(read(line).writesMessages).toBe(expected));
