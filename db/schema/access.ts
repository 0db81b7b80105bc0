import { boolean, index, integer, jsonb, pgTable, text, timestamp } from 'drizzle-orm/pg-core';
import { instant } from '../columns';
import type { JsonTypes } from '../json';

/** Limits its holder to some projects, with a role in each. Null means all projects, and an empty list means none. */
const grants = () => jsonb('grants').$type<JsonTypes['grants']>();

export const tokens = pgTable('tokens', {
  id: text('id').primaryKey(),
  name: text('name').notNull(),
  scope: text('scope', { enum: ['ingest', 'read'] }).notNull(),
  hash: text('hash').notNull().unique(),
  createdAt: instant('created_at').notNull(),
  createdBy: text('created_by').notNull(),
  /** This is null if no user made the token. */
  madeByUserId: text('made_by_user_id'),
  /** This is set for a personal token. What is sent with it belongs to this user. */
  personId: text('person_id'),
  lastUsedAt: instant('last_used_at'),
  revokedAt: instant('revoked_at'),
  grants: grants(),
});

const role = () => text('role', { enum: ['admin', 'member', 'viewer'] }).notNull();

export const invitations = pgTable('invitations', {
  id: text('id').primaryKey(),
  email: text('email').notNull().unique(),
  role: role(),
  grants: grants(),
  hash: text('hash').notNull().unique(),
  /** This is null if no user made the invitation. */
  madeByUserId: text('made_by_user_id'),
  expiresAt: instant('expires_at').notNull(),
});

/** Counts wrong passwords, keyed by a hash of the email address or client that tried them. */
export const failedSignIns = pgTable('guess_counts', {
  key: text('key').primaryKey(),
  count: integer('count').notNull(),
  until: instant('until').notNull(),
});

export const secrets = pgTable('secrets', {
  name: text('name').primaryKey(),
  value: text('value').notNull(),
});

const date = (name: string) => timestamp(name, { withTimezone: true });

const timestamps = () => ({
  createdAt: date('created_at').notNull().defaultNow(),
  updatedAt: date('updated_at').notNull().defaultNow(),
});

export const users = pgTable('users', {
  id: text('id').primaryKey(),
  name: text('name').notNull(),
  email: text('email').notNull().unique(),
  emailVerified: boolean('email_verified').notNull().default(false),
  image: text('image'),
  role: role().default('viewer'),
  grants: grants(),
  removedAt: instant('removed_at'),
  ...timestamps(),
});

const userId = () =>
  text('user_id')
    .notNull()
    .references(() => users.id, { onDelete: 'cascade' });

export const signIns = pgTable('sign_ins', {
  id: text('id').primaryKey(),
  userId: userId(),
  hash: text('token').notNull().unique(),
  expiresAt: date('expires_at').notNull(),
  ...timestamps(),
});

/** An account is one way for a user to sign in: a password, or an identity at a sign-on provider. */
export const accounts = pgTable('accounts', {
  id: text('id').primaryKey(),
  userId: userId(),
  /** For single sign-on, this is the provider's subject. */
  accountId: text('account_id').notNull(),
  providerId: text('provider_id').notNull(),
  issuer: text('issuer'),
  /** These are the groups that the provider sent at the last sign-on. */
  groups: jsonb('groups').$type<string[]>(),
  /** The user's projects came from their groups, and so end with them. */
  hasGroupGrants: boolean('has_group_grants').notNull().default(false),
  password: text('password'),
  ...timestamps(),
});

export const ssoGroups = pgTable('sso_groups', {
  name: text('name').primaryKey(),
  grants: grants().notNull(),
});

export const signInLinks = pgTable(
  'verifications',
  {
    id: text('id').primaryKey(),
    identifier: text('identifier').notNull(),
    value: text('value').notNull(),
    expiresAt: date('expires_at').notNull(),
    ...timestamps(),
  },
  (table) => [index('verifications_by_identifier').on(table.identifier)],
);
