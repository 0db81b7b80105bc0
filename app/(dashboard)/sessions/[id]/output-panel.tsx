import type { ReactNode } from 'react';
import { Fact, Facts, Panel } from '@/app/_ui/panel';
import { PullRequestLink } from '@/app/_ui/pull-request-link';
import { formatCount } from '@/lib/base/format';
import { describeLines, describeOutput } from '@/lib/views/output/describe';
import type { Output } from '@/lib/views/output/output';

export function OutputPanel({ output }: { output: Output }): ReactNode {
  const { commits, filesChanged, pullRequests } = output;
  if (!describeOutput(output, pullRequests.length)) return null;
  return (
    <Panel title="Output" padded>
      <Facts>
        {pullRequests.map(({ url }) => (
          <Fact key={url} label="Pull request">
            <PullRequestLink url={url} />
          </Fact>
        ))}
        <Fact label="Commits">{commits > 0 && formatCount(commits)}</Fact>
        <Fact label="Files changed">{filesChanged > 0 && formatCount(filesChanged)}</Fact>
        <Fact label="Lines">{filesChanged > 0 && describeLines(output)}</Fact>
      </Facts>
    </Panel>
  );
}
