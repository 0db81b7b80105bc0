import type { Db } from '@/db/database';
import type { Log } from '@/lib/base/log';
import type { SignIn } from './sign-in';

/** The part of the server's runtime that signing in needs. */
export interface AuthContext {
  db: Db;
  signIn: SignIn;
  bus: { publishAccess(): Promise<void> };
  log: Log;
  now(): number;
}
