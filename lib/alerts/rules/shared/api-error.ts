// Retries, and the failures that follow when they run out, are grouped by the same cause across all projects.
export interface ApiError {
  error?: string;
  httpStatus?: number;
}

const PERMANENT_ERRORS = ['authentication_failed', 'oauth_org_not_allowed', 'billing_error'];
const TEMPORARY_ERRORS = ['connection_failed', 'overloaded', 'rate_limit', 'server_error'];
const RETRIED_CLIENT_STATUSES = [401, 408, 429];

export const isPermanent = ({ error = '', httpStatus }: ApiError): boolean =>
  PERMANENT_ERRORS.includes(error) || httpStatus === 401;

/** Returns true if the CLI retries a request after this error, before it lets the turn fail. */
export function isRetried({ error = '', httpStatus }: ApiError): boolean {
  if (httpStatus === undefined) return TEMPORARY_ERRORS.includes(error);
  return httpStatus >= 500 || RETRIED_CLIENT_STATUSES.includes(httpStatus);
}

/** The status code varies from one attempt to the next in an outage, so all temporary errors are one cause. */
export const causeOfRetries = (failure: ApiError): string =>
  isPermanent(failure) ? (failure.error ?? 'authentication_failed') : 'api';
