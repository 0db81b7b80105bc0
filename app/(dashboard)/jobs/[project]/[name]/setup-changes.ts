import type { ExecutionSummary } from '@/lib/views/jobs/executions';

type Setup = Pick<ExecutionSummary, 'id' | 'model' | 'version' | 'mcpServers'>;

function changesBetween(before: Setup, after: Setup): string[] {
  const onlyIn = (a: Setup, b: Setup): string[] => a.mcpServers.filter((name) => !b.mcpServers.includes(name));
  return [
    ...(before.model === after.model ? [] : [`Model ${before.model} → ${after.model}`]),
    ...(before.version && after.version && before.version !== after.version
      ? [`CLI ${before.version} → ${after.version}`]
      : []),
    ...onlyIn(after, before).map((name) => `MCP server ${name} added`),
    ...onlyIn(before, after).map((name) => `MCP server ${name} removed`),
  ];
}

/** Says, by execution id, how each setup differs from the one before. An execution with no session is passed over. */
export function setupChanges(newestFirst: Setup[]): Map<string, string> {
  const known = newestFirst.filter(({ model }) => model !== null);
  return new Map(
    known.flatMap((after, index) => {
      const changes = changesBetween(known[index + 1] ?? after, after);
      return changes.length > 0 ? [[after.id, changes.join('; ')] as const] : [];
    }),
  );
}
