// Implements `runvigil link` and `runvigil user`.
import type { Env } from '@/agent/host/home';
import type { NewInvitation } from '@/lib/access/invitations';
import { INVITATION_DAYS } from '@/lib/access/limits';
import type { User } from '@/lib/access/users';
import { withParams } from '@/lib/base/paths';
import { everyPage } from '@/lib/query/paging';
import { alignColumns } from './align-columns';
import { callApi, operatorConnection } from './operator';

export async function link(env: Env, isDemo: boolean): Promise<void> {
  console.log((await callApi<{ url: string }>(operatorConnection(env, isDemo), 'POST', '/sign-in-links')).url);
}

export async function listUsers(env: Env): Promise<void> {
  const connection = operatorConnection(env);
  const rows = [['Address', 'Name', 'Role']];
  for await (const users of everyPage<User>(({ cursor }) =>
    callApi(connection, 'GET', withParams('/users', { cursor })),
  ))
    rows.push(...users.map(({ email, name, role }) => [email ?? '(none yet)', name, role]));
  console.log(alignColumns(rows).join('\n'));
}

export async function recoverAdmin(email: string, env: Env): Promise<void> {
  const invitation = await callApi<NewInvitation>(operatorConnection(env), 'POST', '/invitations', {
    email,
    role: 'admin',
    reset: true,
  });
  console.log(`This link makes ${invitation.email} an admin with a new password. It works once, within ${INVITATION_DAYS} days:
  ${invitation.url}`);
}
