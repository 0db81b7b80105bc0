import { expect, test } from 'vitest';
import { setupChanges } from '@/app/(dashboard)/jobs/[project]/[name]/setup-changes';

test('a change of setup is marked where it first shows, also across an execution with no session', () => {
  const before = { model: 'claude-opus-5', version: '2.1.341', mcpServers: ['tickets'] };
  const after = { model: 'claude-opus-5-6', version: '2.1.358', mcpServers: ['wiki'] };
  const newestFirst = [after, after, { model: null, version: null, mcpServers: [] }, before];
  expect([...setupChanges(newestFirst.map((setup, index) => ({ id: `e${index}`, ...setup })))]).toEqual([
    [
      'e1',
      'Model claude-opus-5 → claude-opus-5-6; CLI 2.1.341 → 2.1.358; MCP server wiki added; MCP server tickets removed',
    ],
  ]);
});
