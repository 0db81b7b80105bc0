'use client';

import { type ReactNode, useState } from 'react';
import { send } from '@/app/_data/api';
import { useAction } from '@/app/_data/use-action';
import { DialogButton } from '@/app/_ui/dialog';
import { Checkbox, Form } from '@/app/_ui/form';
import { plural } from '@/lib/base/format';
import { isBroken } from '@/lib/health/servers';
import type { ServerStatus } from '@/lib/views/health/servers';

interface Props {
  status: ServerStatus;
  /** Every lost server, from which the other hosts that lost this one are offered. */
  lost: ServerStatus[];
}

function AcceptForm({ status: { server, project, host, state }, lost, onDone }: Props & { onDone(): void }): ReactNode {
  const [includesOthers, setIncludesOthers] = useState(false);
  const others = lost.flatMap((one) =>
    one.server === server && one.project === project && one.host !== host && !one.isRequired ? one.host : [],
  );
  const hosts = includesOthers ? [host, ...others] : [host];
  const action = useAction(() => send('POST', '/removed-servers', { server, project, hosts }), onDone);
  return (
    <Form action={action} submit="Accept" onSubmit={() => action.mutate()}>
      <p className="wrap-anywhere">
        Runs of <b>{project}</b> on <b>{host}</b> will no longer be expected to have <b>{server}</b>, and the alert
        about it ends. If the server comes back, Runvigil watches it again.
      </p>
      {isBroken(state) && (
        <p className="text-soft">
          The last run still tried to start it. Take it out of the configuration, or the next run will report it again.
        </p>
      )}
      {others.length > 0 && (
        <Checkbox checked={includesOthers} onChange={() => setIncludesOthers(!includesOthers)}>
          Also on the {plural(others.length, 'other host')} that lost it
        </Checkbox>
      )}
    </Form>
  );
}

export function AcceptRemoval(props: Props): ReactNode {
  if (props.status.isRequired)
    return (
      <span className="relative text-faint text-small" title="The policy requires this server">
        Required
      </span>
    );
  return (
    <DialogButton small label="Accept…" title={`Accept that ${props.status.server} was removed`}>
      {(close) => <AcceptForm {...props} onDone={close} />}
    </DialogButton>
  );
}
