import type { ReactNode } from 'react';
import { nameOfPullRequest } from '@/lib/views/output/describe';
import { TextLink } from './controls';

/** The link comes from a session's output, so its tooltip shows where it really leads. Ingest accepts only http and https. */
export function PullRequestLink({ url }: { url: string }): ReactNode {
  return (
    <TextLink href={url} title={url} target="_blank" rel="noreferrer" className="relative z-1">
      {nameOfPullRequest(url)}
    </TextLink>
  );
}
