import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';

export interface Keyring {
  /** The key that encrypts. Without one, secrets are stored in plain text. */
  current?: Buffer;
  /** These only decrypt, so that the key can be changed. */
  older: Buffer[];
}

const CIPHER = 'aes-256-gcm';
const KEY_BYTES = 32;
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** Turns a long random text of any format into a key. */
export const deriveKey = (text: string): Buffer =>
  Buffer.from(hkdfSync('sha256', text, '', 'runvigil channel secrets', KEY_BYTES));

/** The result decrypts only with the same `ownerId`, so it cannot be copied to another row. */
export function encrypt(text: string, key: Buffer, ownerId: string): string {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, key, nonce).setAAD(Buffer.from(ownerId));
  return Buffer.concat([nonce, cipher.update(text), cipher.final(), cipher.getAuthTag()]).toString('base64');
}

/** Returns undefined if the key is wrong, or the data has been changed. */
export function decrypt(encrypted: string, key: Buffer, ownerId: string): string | undefined {
  const bytes = Buffer.from(encrypted, 'base64');
  try {
    const decipher = createDecipheriv(CIPHER, key, bytes.subarray(0, NONCE_BYTES), { authTagLength: TAG_BYTES });
    decipher.setAAD(Buffer.from(ownerId)).setAuthTag(bytes.subarray(-TAG_BYTES));
    return Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]).toString();
  } catch {
    return undefined;
  }
}
