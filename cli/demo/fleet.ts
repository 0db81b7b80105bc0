// The made-up team of the demo.
export interface Project {
  name: string;
  model: string;
  hosts: string[];
  runsPerDay: number;
  mcpServers: string[];
  files: string[];
  prompts: string[];
}

export interface ToolUse {
  say?: string;
  name: string;
  input: Record<string, unknown>;
  output: string;
  isError?: boolean;
  seconds: number;
}

export const CHECKOUT: Project = {
  name: 'checkout',
  model: 'claude-opus-5-6',
  hosts: ['build-01', 'build-02'],
  runsPerDay: 6,
  mcpServers: ['tickets', 'error-tracker'],
  files: ['src/cart/total.ts', 'src/tax/vat.ts', 'src/payments/refund.ts'],
  prompts: [
    'Fix the rounding of VAT on partial refunds',
    'Find out why the cart test is flaky, and fix it',
    'Add idempotency keys to the refund endpoint',
    'Review the open pull request on gift cards',
  ],
};

export const SEARCH: Project = {
  name: 'search-api',
  model: 'claude-sonnet-5-6',
  hosts: ['build-02', 'build-03'],
  runsPerDay: 6,
  mcpServers: ['tickets'],
  files: ['src/query/parse.ts', 'src/rank/score.ts', 'src/index/writer.ts'],
  prompts: [
    'Speed up the query parser on long inputs',
    'Add tests for accent-insensitive matching',
    'Triage the new error reports from production',
  ],
};

export const PIPELINE: Project = {
  name: 'data-pipeline',
  model: 'claude-opus-5-6',
  hosts: ['batch-01'],
  runsPerDay: 3,
  mcpServers: ['warehouse'],
  files: ['jobs/orders/load.ts', 'jobs/shared/schema.ts'],
  prompts: ['Explain last night’s failed load, and fix it', 'Backfill the currency column in the orders job'],
};

export const MOBILE: Project = {
  name: 'mobile-app',
  model: 'claude-sonnet-5-6',
  hosts: ['mac-mini-01'],
  runsPerDay: 4,
  mcpServers: ['error-tracker'],
  files: ['app/screens/Basket.tsx', 'app/lib/session.ts'],
  prompts: [
    'Upgrade the navigation library',
    'Fix the crash when the basket is empty',
    'Add labels for screen readers to the basket',
  ],
};

export const DOCS: Project = {
  name: 'docs-site',
  model: 'claude-haiku-4-5',
  hosts: ['build-03'],
  runsPerDay: 3,
  mcpServers: [],
  files: ['site/links.ts', 'site/api-reference.ts'],
  prompts: ['Check the guides for broken links', 'Bring the API reference up to date'],
};

export const PROJECTS = [CHECKOUT, SEARCH, PIPELINE, MOBILE, DOCS];

export const folderOf = (project: Project): string => `/demo/${project.name}`;

export const ANSWER =
  'The amount was rounded for each line and again for the total, so the two could differ by a cent. It is now rounded once, at the end. I added a test for it, and all 148 tests pass.';

/** A plausible stretch of work on one file: look, reproduce, change, check. */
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
