'use client';

import type { ReactNode } from 'react';
import { send } from '@/app/_data/api';
import { useAction } from '@/app/_data/use-action';
import { Command } from '@/app/_ui/command';
import { Button, TextInput, TextLink } from '@/app/_ui/controls';
import { Notice } from '@/app/_ui/notice';
import { Panel } from '@/app/_ui/panel';
import type { Enrolment } from '@/lib/server/enrolment';
import { isLoopback } from '@/lib/wire/address';

export interface ServerAddress {
  serveCommand: string;
  isLocalOnly: boolean;
  publicUrl: string;
}

function LoopbackNotice({ serveCommand, publicUrl }: ServerAddress): ReactNode {
  const port = new URL(publicUrl).port || '3000';
  return (
    <Notice tone="caution">
      <p>
        Other machines cannot reach this server: it listens only on loopback. Start it again with{' '}
        <code className="whitespace-nowrap">--host</code>, and give the address that they should use in{' '}
        <code>RUNVIGIL_PUBLIC_URL</code>. Beyond a network that you trust, put a proxy with TLS in front of it.
      </p>
      <Command>{`RUNVIGIL_PUBLIC_URL="http://$(hostname):${port}" ${serveCommand} --host 0.0.0.0 --port ${port}`}</Command>
    </Notice>
  );
}

export function LoopbackUrlNotice({ url }: { url: string }): ReactNode {
  return (
    isLoopback(new URL(url).hostname) && (
      <Notice tone="caution">
        <p>
          This command names {url}, which other machines cannot reach. Set <code>RUNVIGIL_PUBLIC_URL</code> on the
          server.
        </p>
      </Notice>
    )
  );
}

function Instructions({
  enrolment: { url, token, command, ciCommand },
  isWarned,
}: {
  enrolment: Enrolment;
  isWarned: boolean;
}): ReactNode {
  return (
    <>
      {!isWarned && <LoopbackUrlNotice url={url} />}
      <p>
        Paste this on each host, as the user who runs Claude Code. It needs Node 20 and curl. The token in it can only
        send events, and is not shown again.
      </p>
      <Command>{command}</Command>
      <p className="mt-2">
        In CI, store the token as the secret <code>RUNVIGIL_TOKEN</code>:
      </p>
      <Command>{token}</Command>
      <p>Then, in the job. If this server is down, the job runs without it.</p>
      <Command>{ciCommand}</Command>
    </>
  );
}

export function EnrolPanel(address: ServerAddress): ReactNode {
  const { mutate, data, error, isPending } = useAction((name: string) =>
    send<Enrolment>('POST', '/enrolments', { name }),
  );

  return (
    <Panel title="Add hosts" aside={<TextLink href="/settings/tokens">Tokens</TextLink>} padded>
      <div className="flex max-w-5xl flex-col gap-3">
        {address.isLocalOnly && <LoopbackNotice {...address} />}
        {data ? (
          <Instructions enrolment={data} isWarned={address.isLocalOnly} />
        ) : (
          <form
            action={(form) => mutate(String(form.get('name')).trim() || 'Hosts')}
            className="flex flex-wrap items-center gap-2"
          >
            <p className="w-full text-soft">
              One command installs the agent and signs it in. Any number of hosts can share it. People enrol their own
              laptops from <TextLink href="/account">their account</TextLink>, which keeps their sessions private.
            </p>
            <TextInput
              name="name"
              aria-label="A name for the token"
              placeholder="Token name, such as Build servers"
              maxLength={100}
              className="w-64"
            />
            <Button type="submit" primary disabled={isPending}>
              Make the command
            </Button>
          </form>
        )}
        {error && <Notice tone="bad">{error.message}</Notice>}
      </div>
    </Panel>
  );
}
