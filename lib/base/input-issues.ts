// Says in plain words why input does not fit a schema. Each phrase continues the name of its field.
import type { z } from 'zod';

const TYPES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  tuple: 'a list',
};

const FORMATS: Record<string, string> = {
  email: 'an email address, such as name@example.com',
  url: 'a full address, such as https://example.com',
  date: 'a date, such as 2026-03-01',
  datetime: 'a time, such as 2026-03-01T00:00:00Z',
  uuid: 'a UUID',
};

function describeBound(origin: string, relation: string, bound: number | bigint): string {
  const amount = `${relation} ${bound.toLocaleString('en-US', { maximumFractionDigits: 9 })}`;
  if (origin === 'string') return `must have ${amount} characters`;
  return origin === 'array' ? `must have ${amount} entries` : `must be ${amount}`;
}

/** A schema's own message takes precedence over this one. */
export function describeIssue(issue: z.core.$ZodRawIssue): string {
  switch (issue.code) {
    case 'invalid_type':
      return issue.input === undefined ? 'is required' : `must be ${TYPES[issue.expected] ?? 'an object'}`;
    case 'too_small':
      if (issue.minimum === 1 && (issue.origin === 'string' || issue.origin === 'array')) return 'must not be empty';
      return describeBound(issue.origin, issue.inclusive === false ? 'more than' : 'at least', issue.minimum);
    case 'too_big':
      return describeBound(issue.origin, issue.inclusive === false ? 'less than' : 'at most', issue.maximum);
    case 'invalid_format':
      return `must be ${FORMATS[issue.format] ?? 'written in the documented format'}`;
    case 'invalid_value':
      return `must be ${issue.values.length > 1 ? 'one of ' : ''}${issue.values.map(String).join(', ')}`;
    case 'unrecognized_keys':
      return `has no field named ${issue.keys.join(' or ')}`;
    default:
      return 'is not valid';
  }
}
