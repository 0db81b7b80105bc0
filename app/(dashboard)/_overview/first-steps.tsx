import type { ReactNode } from 'react';
import { Command } from '@/app/_ui/command';
import { TextLink } from '@/app/_ui/controls';
import { firstRunCommand, watchTranscriptsCommand } from '@/lib/hosts/setup-commands';

export function FirstSteps({ runvigil }: { runvigil: string }): ReactNode {
  return (
    <section className="mx-auto flex w-full max-w-3xl flex-col gap-3 pt-[8vh] text-soft">
      <h2 className="font-semibold text-ink text-title">Waiting for the first session</h2>
      <p>Run this in another terminal on the server’s machine. The session appears here as it starts.</p>
      <Command>{firstRunCommand(runvigil)}</Command>
      <p className="mt-4">
        Or bring in your interactive sessions, past and future. This sends their usage and timings, and none of their
        text.
      </p>
      <Command>{watchTranscriptsCommand(runvigil)}</Command>
      <p className="mt-4">
        For other machines and CI, <TextLink href="/hosts">add a host</TextLink>.
      </p>
    </section>
  );
}
