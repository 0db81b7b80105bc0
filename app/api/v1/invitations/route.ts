import {
  invitationRequestSchema,
  invitationSchema,
  invite,
  listInvitations,
  newInvitationSchema,
} from '@/lib/access/invitations';
import { route } from '@/lib/http/route';
import { shareableUrl } from '@/lib/http/shareable-url';
import { pageSchema } from '@/lib/query/page-schema';
import { pageQuery } from '@/lib/query/paging';

export const GET = route(
  { right: 'manage', summary: 'List open invitations', query: pageQuery, response: pageSchema(invitationSchema) },
  ({ runtime, query }) => listInvitations(runtime.db, query, runtime.now()),
);

export const POST = route(
  {
    right: 'manage',
    summary: 'Make a link that lets someone join, or choose a new password',
    body: invitationRequestSchema,
    status: 201,
    response: newInvitationSchema,
    audit: 'invitation.create',
  },
  ({ request, runtime: { db, config, now }, principal, body }) =>
    invite(
      db,
      { ...body, madeByUserId: principal.signIn?.userId },
      { publicUrl: shareableUrl(config.publicUrl, request.headers), now: now() },
    ),
);
