import { randomBytes, scrypt, timingSafeEqual } from 'node:crypto';

// A stored hash does not say how it was made, so these values can never change.
const SCRYPT = { N: 16_384, r: 16, p: 1, maxmem: 64 * 2 ** 20 };
const KEY_BYTES = 64;

/** The password is normalised, because keyboards differ in how they encode one character. */
const deriveKey = (password: string, salt: string): Promise<Buffer> =>
  new Promise((resolve, reject) =>
    scrypt(password.normalize('NFKC'), salt, KEY_BYTES, SCRYPT, (error, key) => (error ? reject(error) : resolve(key))),
  );

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16).toString('hex');
  return `${salt}:${(await deriveKey(password, salt)).toString('hex')}`;
}

/** It takes as long without a hash, so that the time does not reveal which addresses have a password. */
export async function verifyPassword(password: string, hash = ''): Promise<boolean> {
  const [salt = '', key = ''] = hash.split(':');
  const [given, expected] = [await deriveKey(password, salt), Buffer.from(key, 'hex')];
  return expected.length === KEY_BYTES && timingSafeEqual(given, expected);
}
