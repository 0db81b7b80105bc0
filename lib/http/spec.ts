// What a route declares. The same declaration checks its input, guards it, and describes it in the OpenAPI document.
import type { z } from 'zod';
import type { Right } from '@/lib/access/authorize';
import type { AuditAction } from '@/lib/audit/actions';

export interface Input<Params = unknown, Query = unknown, Body = unknown> {
  params: Params;
  query: Query;
  body: Body;
}

export interface Spec<Params = unknown, Query = unknown, Body = unknown, Result = unknown> {
  summary: string;
  params?: z.ZodType<Params>;
  query?: z.ZodType<Query>;
  body?: z.ZodType<Body>;
  /** Describes a body that the handler checks itself, by its kind or under limits of its own. */
  ownBody?: z.ZodType;
  /** Of a success; 200 by default. */
  status?: 201 | 202 | 204 | 303;
  /** The schema that the handler's result must match, or the media type of a response that is not JSON. */
  response?: z.ZodType<Result> | `${string}/${string}`;
}

export interface GuardedSpec<Params = unknown, Query = unknown, Body = unknown, Result = unknown>
  extends Spec<Params, Query, Body, Result> {
  right: Right;
  /** How the audit log names it. Null for a write that changes no setting, access or run. */
  audit?: AuditAction | null;
  /** What the log keeps of the input: by default its query and body, so a route with a secret or content must say. */
  auditDetails?(input: Input<Params, Query, Body>): object;
}
