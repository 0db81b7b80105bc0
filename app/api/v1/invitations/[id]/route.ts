import { withdrawInvitation } from '@/lib/access/invitations';
import { route } from '@/lib/http/route';
import { idParams } from '@/lib/query/params';

export const DELETE = route(
  { right: 'manage', summary: 'Withdraw an invitation', params: idParams, status: 204, audit: 'invitation.withdraw' },
  ({ runtime, params }) => withdrawInvitation(runtime.db, params.id),
);
