import { expect, test } from 'vitest';
import { readCommandLine } from '@/lib/stream/command-line';

const read = (line) => readCommandLine(line.split(' ')[0], line.split(' ').slice(1));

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
  'mkdir -p claude',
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
])('the prompt of %s is %s', (line, prompt) => expect(read(line).prompt).toBe(prompt));

test.each([
  ['claude -p hi -c', true],
  ['claude -p hi --resume=abc', true],
  ['sh -c script', false],
])('%s is a resume: %s', (line, resumed) => expect(read(line).resumed).toBe(resumed));

test.each(['claude -pc hi', 'timeout 60 claude -p hi'])('%s gains them too', (line) => {
  expect(read(line)).toMatchObject({ isPlainPrint: true, prompt: 'hi' });
});
