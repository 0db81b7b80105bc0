import { distinctValues, sum } from '@/lib/base/collections';

export interface Output {
  commits: number;
  filesChanged: number;
  linesAdded: number;
  linesRemoved: number;
  pullRequests: { url: string }[];
}

/** A pull request counts once, however many of the runs worked on it. */
export function sumOutputs(all: Output[]): Output {
  const total = (field: Exclude<keyof Output, 'pullRequests'>): number => sum(all.map((output) => output[field]));
  const urls = distinctValues(all.flatMap(({ pullRequests }) => pullRequests.map(({ url }) => url)));
  return {
    commits: total('commits'),
    filesChanged: total('filesChanged'),
    linesAdded: total('linesAdded'),
    linesRemoved: total('linesRemoved'),
    pullRequests: urls.map((url) => ({ url })),
  };
}
