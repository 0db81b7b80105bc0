// Converts between a channel's target and the form in which the database holds it.
import type { Target } from './channel-type';
import { decrypt, encrypt, type Keyring } from './encryption';
import { channelTypeOf } from './types';

/** What may be shown of a target. */
interface TargetDescription {
  destination: string;
  fields: Record<string, string | undefined>;
  secrets: string[];
}

/** The description is stored beside the encrypted target, so that a channel can be listed and fixed without its key. */
interface EncryptedTarget {
  encrypted: string;
  description: TargetDescription;
}

/** A target is in plain text if a server without a key, or release 0.1.0, stored it. */
export type StoredTarget = EncryptedTarget | Target;

export interface StoredChannel {
  id: string;
  type: string;
  target: StoredTarget;
}

export const ENCRYPTION_STATES = ['encrypted', 'plain', 'unreadable'] as const;

const isPlain = (target: StoredTarget): target is Target => 'url' in target;

export function describeTarget({ type, target }: Omit<StoredChannel, 'id'>): TargetDescription {
  if (!isPlain(target)) return target.description;
  const fields = Object.entries(channelTypeOf(type).fields);
  return {
    destination: new URL(target.url).hostname,
    fields: Object.fromEntries(fields.flatMap(([name, { secret }]) => (secret ? [] : [[name, target[name]]]))),
    secrets: fields.flatMap(([name, { secret }]) => (secret && target[name] !== undefined ? name : [])),
  };
}

export function toStoredTarget(channel: StoredChannel & { target: Target }, { current }: Keyring): StoredTarget {
  if (!current) return channel.target;
  const encrypted = encrypt(JSON.stringify(channel.target), current, channel.id);
  return { encrypted, description: describeTarget(channel) };
}

/** Returns undefined if none of the keys decrypts the target. */
export function readTarget({ id, target }: StoredChannel, keys: Keyring): Target | undefined {
  if (isPlain(target)) return target;
  for (const key of [keys.current, ...keys.older]) {
    const text = key && decrypt(target.encrypted, key, id);
    if (text) return JSON.parse(text) as Target;
  }
  return undefined;
}

export function encryptionOf(channel: StoredChannel, keys: Keyring): (typeof ENCRYPTION_STATES)[number] {
  if (isPlain(channel.target)) return 'plain';
  return readTarget(channel, keys) ? 'encrypted' : 'unreadable';
}
