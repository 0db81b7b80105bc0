import type { ReactNode } from 'react';
import { Command } from '@/app/_ui/command';
import { Panel } from '@/app/_ui/panel';
import { formatCompact } from '@/lib/base/format';
import { claudeCommand } from '@/lib/stream/resume';
import type { SessionDetail } from '@/lib/views/sessions/detail';
import { sourceOfPlaceholder } from '@/lib/wire/placeholder';

export function ContinuePanel({
  session: { id, host, init, contextTokens, savedAfreshTokens },
}: {
  session: SessionDetail;
}): ReactNode {
  if (sourceOfPlaceholder(id) !== undefined) return null;
  const folder = init?.cwd ?? undefined;
  return (
    <Panel title="Go on from here" aside={<span className="max-w-36 truncate">On {host}</span>} padded>
      <div className="flex flex-col gap-1.5 text-small text-soft">
        <p>Resume{contextTokens ? `, and send its ${formatCompact(contextTokens)} tokens with every step` : ''}:</p>
        <Command>{claudeCommand(folder, id)}</Command>
        <p className="mt-2">
          Or start afresh{savedAfreshTokens > 0 ? `, and save about ${formatCompact(savedAfreshTokens)} of them` : ''}:
        </p>
        <Command>{claudeCommand(folder)}</Command>
      </div>
    </Panel>
  );
}
