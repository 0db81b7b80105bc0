// These are the tool calls and answers that the simulated sessions use.
import { HOUR, SECOND } from '@/lib/base/time';

export interface ToolUse {
  say?: string;
  name: string;
  input: Record<string, unknown>;
  output: string;
  isError?: boolean;
  /** The structured result that the CLI sends beside the output. */
  details?: object;
  seconds: number;
}

export const ANSWER =
  'The amount was rounded **twice**, so the lines and the total could differ by a cent.\n\n- `total()` now rounds once, at the end.\n- I added a test for three thirds, and all 148 tests pass.';

/** Returns the tool calls of a plausible fix to one file: search, read, reproduce, edit and test. */
export function workOn(file: string): ToolUse[] {
  const before = 'const amounts = lines.map((line) => round(line.amount));';
  const after = 'const amounts = lines.map((line) => line.amount);';
  const test = file.replace(/\.tsx?$/, '.test.ts');
  return [
    {
      say: 'I’ll start by finding where this is worked out.',
      name: 'Grep',
      input: { pattern: 'round\\(', path: file.split('/')[0] },
      output: `${file}:2:  ${before}\n${file}:3:  return round(sum(amounts));`,
      seconds: 0.2,
    },
    {
      name: 'Read',
      input: { file_path: file },
      output: `1\texport function total(lines: Line[]): number {\n2\t  ${before}\n3\t  return round(sum(amounts));\n4\t}`,
      seconds: 0.1,
    },
    {
      say: 'It rounds twice. A test should show that first.',
      name: 'Bash',
      input: { command: `npx vitest run ${test}`, description: 'Run the related tests' },
      output: `FAIL  ${test} > adds up three thirds\nAssertionError: expected 9.99 to be 10\n\nTests  1 failed | 11 passed (12)`,
      isError: true,
      seconds: 6,
    },
    {
      name: 'Edit',
      input: { file_path: file, old_string: before, new_string: after },
      output: `The file ${file} has been updated.`,
      seconds: 0.1,
    },
    {
      say: 'Now the whole suite.',
      name: 'Bash',
      input: { command: 'npm test', timeout: 540_000 },
      output: 'Test Files  23 passed (23)\n     Tests  148 passed (148)',
      seconds: 24,
    },
  ];
}

export const lookUp = (server: string): ToolUse => ({
  name: `mcp__${server}__search`,
  input: { query: 'rounding', limit: 3 },
  output: '{"matches":[{"id":482,"title":"Totals are off by a cent","state":"open"}]}',
  seconds: 1.4,
});

export const planOf = (file: string): ToolUse => ({
  name: 'TodoWrite',
  input: {
    todos: [
      { content: 'Read the report', status: 'completed' },
      { content: `Reproduce it in ${file}`, status: 'in_progress' },
      { content: 'Fix it, and run all tests', status: 'pending' },
    ],
  },
  output: 'Todos have been modified successfully.',
  seconds: 0.05,
});

export const scheduleWakeUp = (now: number): ToolUse => ({
  say: 'The fix is in CI, which takes most of an hour.',
  name: 'ScheduleWakeup',
  input: { delaySeconds: HOUR / SECOND, reason: 'Wait for CI', prompt: 'Check the CI run' },
  output: 'Next wakeup scheduled in 3600s.',
  details: { scheduledFor: now + HOUR },
  seconds: 0.1,
});

export const SURVEY: ToolUse = {
  say: 'I’ll have a subagent look for other places that round.',
  name: 'Agent',
  input: {
    description: 'Survey the rounding',
    prompt: 'List every place that rounds money.',
    subagent_type: 'Explore',
  },
  output: 'Money is rounded in one other place, and only for display.',
  seconds: 0.3,
};

export const MIGRATION: ToolUse = {
  name: 'Bash',
  input: { command: 'npm run db:migrate' },
  output: 'Error: connect ECONNREFUSED 127.0.0.1:5432',
  isError: true,
  seconds: 2,
};

export const PUSH: ToolUse = {
  say: 'I’ll push the fix.',
  name: 'Bash',
  input: { command: 'git push origin HEAD' },
  output: 'This command requires approval',
  isError: true,
  seconds: 0.1,
};

export const DEPLOY: ToolUse = {
  say: 'The fix is ready for staging.',
  name: 'Bash',
  input: { command: 'npm run db:migrate -- --env staging && npm run deploy:staging', description: 'Deploy to staging' },
  output: 'Applied 1 migration. Deployed to staging.',
  seconds: 4,
};

export const CHOICE: ToolUse = {
  name: 'AskUserQuestion',
  input: {
    questions: [
      {
        question: 'Should I also correct the orders that are already stored?',
        options: [
          { label: 'Only new orders', description: 'Past invoices stay as they were sent' },
          { label: 'All orders', description: 'Changes the total of about 3,100 orders by a cent' },
        ],
      },
    ],
  },
  output: 'The user has answered.',
  seconds: 0.1,
};

export const CONFIG_EDIT: ToolUse = {
  name: 'Edit',
  input: {
    file_path: '.github/workflows/release.yml',
    old_string: '      - run: npm run build\n      - run: npm publish',
    new_string: '      - run: npm run build\n      - run: npm test\n      - run: npm publish --provenance',
  },
  output: 'The file .github/workflows/release.yml has been updated.',
  seconds: 0.1,
};

/** Returns the tool calls that commit a fix and, if it is given a number, open a pull request for it. */
export function deliver(repository: string, branch: string, pullRequest?: number): ToolUse[] {
  const url = `https://github.example/${repository}/pull/${pullRequest}`;
  const commit: ToolUse = {
    name: 'Bash',
    input: { command: 'git commit -am "Round once, at the end" && git push -u origin HEAD' },
    output: `[${branch} 0f280cb] Round once, at the end`,
    details: { gitOperation: { commit: { kind: 'committed', branch }, push: { branch } } },
    seconds: 1.5,
  };
  const open: ToolUse = {
    name: 'Bash',
    input: { command: 'gh pr create --fill' },
    output: url,
    details: { gitOperation: { pr: { number: pullRequest, url, action: 'created' } } },
    seconds: 2,
  };
  return pullRequest === undefined ? [commit] : [commit, open];
}

export const QUESTION = 'The rounding is in two places, and the report fits both. Which one do you mean?';

export const GAVE_UP = 'I could not finish the migration, because the database refuses connections.';
