import { accountChangeSchema, accountSchema, changeAccount, loadAccount } from '@/lib/auth/account';
import { clientAddressOf } from '@/lib/http/client-address';
import { route } from '@/lib/http/route';

export const GET = route(
  { right: 'account', summary: 'Your own account', response: accountSchema },
  ({ runtime, principal }) => loadAccount(runtime, principal),
);

export const PATCH = route(
  {
    right: 'account',
    summary: 'Change your name or password',
    body: accountChangeSchema,
    response: accountSchema,
    audit: 'account.change',
    auditDetails: ({ body: { password, currentPassword: _given, ...open } }) => ({
      ...open,
      password: password && 'changed',
    }),
  },
  async ({ request, runtime, principal, body }) => {
    await changeAccount(runtime, principal, body, clientAddressOf(request));
    await runtime.bus.publishAccess();
    return loadAccount(runtime, principal);
  },
);
