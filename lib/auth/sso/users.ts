// Finds or creates the user of an identity. An address alone never selects a user, because providers reuse addresses.
import { randomUUID } from 'node:crypto';
import { and, eq, isNull, or, type SQL } from 'drizzle-orm';
import type { Db } from '@/db/database';
import { accounts, signIns, users } from '@/db/schema/access';
import type { UserRole } from '@/lib/access/authorize';
import { consumeInvitationFor, withdrawInvitationsBy } from '@/lib/access/invitations';
import { passwordHashOf } from '@/lib/access/passwords';
import { releaseAddress } from '@/lib/access/release-address';
import { revokeLinksIfAdmin } from '@/lib/access/sign-in-links';
import { applyGroupGrants, hasSsoGroups, lockSsoGroups } from '@/lib/access/sso-groups';
import { SSO_PROVIDER, withLastAdminCheck } from '@/lib/access/users';
import { recordChange } from '@/lib/audit/log';
import { SsoError } from '../sign-in-errors';
import type { Identity } from './claims';

type UserRow = typeof users.$inferSelect;

interface Situation {
  /** A new user gets this role unless they have an invitation. */
  defaultRole: UserRole;
  /** The user who is already signed in in this browser. */
  signedInUserId?: string;
  now: number;
}

const IS_SSO = eq(accounts.providerId, SSO_PROVIDER);

const isAccountOf = ({ issuer, subject }: Identity): SQL | undefined =>
  and(IS_SSO, eq(accounts.issuer, issuer), eq(accounts.accountId, subject));

async function linkedUser(tx: Db, identity: Identity): Promise<UserRow | undefined> {
  // Release 0.1.0 stored no issuer, so its accounts are taken to be from the first provider that answers.
  await tx
    .update(accounts)
    .set({ issuer: identity.issuer })
    .where(and(IS_SSO, isNull(accounts.issuer)));
  const [found] = await tx
    .select({ user: users })
    .from(accounts)
    .innerJoin(users, eq(users.id, accounts.userId))
    .where(isAccountOf(identity));
  return found?.user;
}

/** A user keeps their old address if the new one is another user's. */
async function updateEmail(tx: Db, user: UserRow, { email }: Identity, now: number): Promise<UserRow> {
  if ((await tx.$count(users, eq(users.email, email))) > 0) return user;
  await tx.update(users).set({ email }).where(eq(users.id, user.id));
  await recordChange(tx, {
    at: now,
    actor: user.email,
    action: 'account.change',
    details: { email, by: 'single sign-on' },
  });
  return { ...user, email };
}

/** Makes this the user's only identity, and ends the sign-ins of any that they had before. */
async function link(tx: Db, user: UserRow, identity: Identity, now: number): Promise<UserRow> {
  const replaced = await tx
    .delete(accounts)
    .where(or(isAccountOf(identity), and(IS_SSO, eq(accounts.userId, user.id))))
    .returning();
  if (replaced.length > 0) await tx.delete(signIns).where(eq(signIns.userId, user.id));
  await tx.insert(accounts).values({
    id: randomUUID(),
    userId: user.id,
    providerId: SSO_PROVIDER,
    issuer: identity.issuer,
    accountId: identity.subject,
    hasGroupGrants: replaced.some(({ userId, hasGroupGrants }) => userId === user.id && hasGroupGrants),
  });
  await revokeLinksIfAdmin(tx, user.role);
  await recordChange(tx, {
    at: now,
    actor: user.email,
    action: 'user.join',
    details: { role: user.role, by: 'single sign-on' },
  });
  return user;
}

/** An identity that no active user has becomes an existing user only with that user's sign-in, or an admin's invitation. */
async function admit(tx: Db, identity: Identity, removed: UserRow | undefined, situation: Situation): Promise<UserRow> {
  const { email, name } = identity;
  const [known] = await tx.select().from(users).where(eq(users.email, email));
  if (known && known.id === situation.signedInUserId) return link(tx, known, identity, situation.now);

  const invitation = await consumeInvitationFor(tx, email, situation.now);
  if (!invitation && (removed || known?.removedAt)) throw new SsoError('removed');
  if (!invitation && known)
    throw new SsoError((await passwordHashOf(tx, known.id)) ? 'has_password' : 'other_identity');
  const isNewcomer = !known || (known.id !== removed?.id && (await releaseAddress(tx, email)));
  if (!isNewcomer) {
    // The invitation is a reset, so the old password, identity, sign-ins and invitations must stop working.
    await tx.delete(accounts).where(eq(accounts.userId, known.id));
    await tx.delete(signIns).where(eq(signIns.userId, known.id));
    await withdrawInvitationsBy(tx, known.id);
  }

  // Once groups grant projects, a newcomer must not see more by being in none of them.
  const access = invitation ?? { role: situation.defaultRole, grants: (await hasSsoGroups(tx)) ? [] : null };
  const fields = { ...access, emailVerified: true, removedAt: null };
  const [user] = await tx
    .insert(users)
    .values({ id: randomUUID(), email, name, ...fields })
    .onConflictDoUpdate({ target: users.email, set: fields })
    .returning();
  return link(tx, user as UserRow, identity, situation.now);
}

async function updateGroups(tx: Db, user: UserRow, identity: Identity, now: number): Promise<void> {
  // Groups never limit an admin, who must be able to get in and fix this.
  if (!identity.groups && user.role !== 'admin' && (await hasSsoGroups(tx))) throw new SsoError('too_many_groups');
  const updated = await tx.update(accounts).set({ groups: identity.groups }).where(isAccountOf(identity)).returning();
  await applyGroupGrants(tx, updated, now);
}

/** Returns the id of the user to sign in, or throws and changes nothing. */
export function userIdFor(db: Db, identity: Identity, situation: Situation): Promise<string> {
  return db.transaction(async (outer) => {
    // The lock also stops two tabs from each creating the same user.
    await lockSsoGroups(outer);
    return withLastAdminCheck(outer, async (tx) => {
      const linked = await linkedUser(tx, identity);
      const user =
        linked && linked.removedAt === null
          ? await updateEmail(tx, linked, identity, situation.now)
          : await admit(tx, identity, linked, situation);
      await updateGroups(tx, user, identity, situation.now);
      return user.id;
    });
  });
}
