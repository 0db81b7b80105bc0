// These are the made-up projects, hosts and users of the demo.
import { DAY } from '@/lib/base/time';

export interface Project {
  name: string;
  model: string;
  /** The default is Anthropic's own API. */
  provider?: 'bedrock' | 'vertex';
  hosts: string[];
  runsPerDay: number;
  mcpServers: string[];
  files: string[];
  prompts: string[];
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
  provider: 'vertex',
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
  provider: 'bedrock',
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

export const USERS: Record<string, string> = { 'batch-01': 'etl', 'mac-mini-01': 'release' };

export const BRANCHES = ['main', 'main', 'main', 'fix/rounding', 'chore/upgrade', 'feature/gift-cards'];

interface HostSetup {
  version: string;
  brokenServer?: string;
  removedServer?: string;
}

/**
 * Simulates a CLI release four days ago that one host has not installed. On another, an MCP server has failed since the
 * upgrade. A third stopped listing a server twelve days ago.
 */
export function hostSetupOf(host: string, ageMs: number): HostSetup {
  const isUpgraded = ageMs < 4 * DAY && host !== 'mac-mini-01';
  return {
    version: isUpgraded ? '2.1.358' : '2.1.341',
    brokenServer: isUpgraded && host === 'build-03' ? 'tickets' : undefined,
    removedServer: ageMs < 12 * DAY && host === 'mac-mini-01' ? 'error-tracker' : undefined,
  };
}

export const folderOf = (project: Project): string => `/demo/${project.name}`;
