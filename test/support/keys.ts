import { deriveKey, type Keyring } from '@/lib/channels/encryption';

/** The first text is the key that encrypts. */
export function keyringOf(...texts: string[]): Keyring {
  const [current, ...older] = texts.map(deriveKey);
  return { current, older };
}

export const KEYS = keyringOf('the key of tests');
