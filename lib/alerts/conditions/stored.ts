// The released format stores a condition's `evidence` under the key `sign`.
import type { Condition, Evidence, SessionCondition } from '../condition';

type Stored<Found extends Condition> = Omit<Found, 'evidence'> & { sign: Evidence };

export type StoredSessionCondition = Stored<SessionCondition>;

declare module '@/db/json' {
  interface JsonTypes {
    evidence: Evidence;
    sessionConditions: StoredSessionCondition[];
    projectCondition: Stored<Condition & { subject: string }>;
  }
}

export function toStored<Found extends Condition>({ evidence, ...rest }: Found): Stored<Found> {
  return { ...rest, sign: evidence };
}

export function fromStored<Row extends { sign: Evidence }>({
  sign,
  ...rest
}: Row): Omit<Row, 'sign'> & { evidence: Evidence } {
  return { ...rest, evidence: sign };
}
