// Puts output into words. Pages import this file, so it must not load zod.
import { formatCount, plural } from '@/lib/base/format';
import type { OutputCounts } from './output';

export const describeLines = ({ linesAdded, linesRemoved }: OutputCounts): string =>
  `+${formatCount(linesAdded)} −${formatCount(linesRemoved)}`;

/** Returns an empty string if nothing was produced. */
export function describeOutput(counts: OutputCounts, pullRequests: number): string {
  return [
    pullRequests > 0 && plural(pullRequests, 'pull request'),
    counts.commits > 0 && plural(counts.commits, 'commit'),
    counts.filesChanged > 0 && `${plural(counts.filesChanged, 'file')} changed (${describeLines(counts)})`,
  ]
    .filter(Boolean)
    .join(', ');
}

/** Shortens a link to `acme/api#42`, where it has that form. */
export const nameOfPullRequest = (url: string): string =>
  url.replace(/^https?:\/\/[^/]+\/(.+?)(?:\/-)?\/(?:pull|merge_requests)\/(\d+)$/, '$1#$2');
