// A message with no `uuid` gets a key from its own hash. A later agent must give it the same key, or a file that is
// imported again would count twice.
import { createHash } from 'node:crypto';
import type { Meta } from '@/lib/wire/meta';
import type { Translation } from './messages/translation';

/** Add every new field of `Meta` here, to keep it out of the hash. */
const UNHASHED_FIELDS = new Set([
  'ambientIds',
  'closing',
  'ending',
  'exitCode',
  'isDeferred',
  'isFromTask',
  'isGuess',
  'isUnattended',
  'limitUsd',
  'mode',
  'produced',
  'provider',
  'requestedModel',
  'servers',
  'sideRequests',
  'wakesAt',
]);

/** Add here every message that earlier agents dropped, to keep it out of the next message's hash. */
const UNCHAINED_NOTICES = new Set(['attachment', 'mcp_servers', 'local_command']);

const UNCHAINED_KINDS = new Set<Meta['kind']>(['progress', 'launch', 'control']);

/** Returns true if the key of the next message depends on this one's. */
export function isChained(meta: Meta): boolean {
  if (meta.kind === 'wait' || meta.kind === 'wait_end') return meta.id !== undefined;
  return meta.kind === 'notice' ? !UNCHAINED_NOTICES.has(meta.name) : !UNCHAINED_KINDS.has(meta.kind);
}

/** Earlier agents sent these messages as unknown, and hashed them as that. */
function hashedForm(meta: Meta): Meta {
  if ((meta.kind !== 'wait' && meta.kind !== 'wait_end') || meta.id === undefined) return meta;
  return { kind: 'unknown', type: meta.kind === 'wait' ? 'control_request' : 'control_cancel_request' };
}

/** Hashes the message with the key before it, so that two copies of a log give the same keys. */
export function derivedKey({ meta, content }: Translation, previousKey = ''): string {
  const json = JSON.stringify([hashedForm(meta), content?.text?.length], (field, value) =>
    UNHASHED_FIELDS.has(field) ? undefined : value,
  );
  return createHash('sha256').update(previousKey).update(json).digest('base64url').slice(0, 22);
}
