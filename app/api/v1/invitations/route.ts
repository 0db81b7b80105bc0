import { invitationSchema, invite, listInvitations } from '@/lib/access/invitations';
import { ANY_LIST } from '@/lib/http/contract';
import { addressForOthers } from '@/lib/http/public-address';
import { route } from '@/lib/http/route';
import { pageQuery } from '@/lib/query/paging';

export const GET = route(
  { right: 'manage', summary: 'List open invitations', query: pageQuery, response: ANY_LIST },
  ({ runtime, query }) => listInvitations(runtime.db, query, runtime.now()),
);

export const POST = route(
  {
    right: 'manage',
    summary: 'Make a link that lets someone join, or choose a new password',
    body: invitationSchema,
    status: 201,
    audit: 'invitation.create',
  },
  ({ request, runtime: { db, config, now }, principal, body }) =>
    invite(
      db,
      { ...body, madeByUserId: principal.signIn?.userId },
      { publicUrl: addressForOthers(config.publicUrl, request.headers), now: now() },
    ),
);
