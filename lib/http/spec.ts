// A route's spec validates its input, controls access to it, and describes it in the OpenAPI document.
import type { z } from 'zod';
import type { Right } from '@/lib/access/authorize';
import type { AuditAction } from '@/lib/audit/actions';

export interface Input<Params = unknown, Query = unknown, Body = unknown> {
  params: Params;
  query: Query;
  body: Body;
}

interface RequestSpec<Params, Query, Body> {
  summary: string;
  params?: z.ZodType<Params>;
  query?: z.ZodType<Query>;
  body?: z.ZodType<Body>;
  /** The body as the OpenAPI document shows it, for a handler that validates its body itself. */
  documentedBody?: z.ZodType;
  /** The handler runs even while the database is known to be down, when any other request is refused at once. */
  ignoresOutage?: boolean;
}

/** A route must either describe its response's body or have a status that has none. */
type ResponseSpec<Result> =
  | {
      /** The schema that the handler's result must match, or the media type of a response that is not JSON. */
      response: z.ZodType<Result> | `${string}/${string}`;
      /** The status of a success is 200 by default. */
      status?: 201 | 202;
    }
  | { response?: never; status: 204 | 303 };

interface AccessSpec<Params, Query, Body> {
  right: Right;
  /** The answer cannot be divided by project, so a caller who is limited to some is refused. */
  needsAllProjects?: boolean;
  /** The action that the audit log records. It is null for a write that changes no setting, access or run. */
  audit?: AuditAction | null;
  /** The log keeps the query and the body by default, so a route that takes a secret or content must leave it out here. */
  auditDetails?(input: Input<Params, Query, Body>): object;
}

export type Spec<Params = unknown, Query = unknown, Body = unknown, Result = unknown> = RequestSpec<
  Params,
  Query,
  Body
> &
  ResponseSpec<Result>;

export type GuardedSpec<Params = unknown, Query = unknown, Body = unknown, Result = unknown> = Spec<
  Params,
  Query,
  Body,
  Result
> &
  AccessSpec<Params, Query, Body>;
