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

// The four tables below have the shape that better-auth asks for.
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
  token: text('token').notNull().unique(),
  expiresAt: date('expires_at').notNull(),
  ipAddress: text('ip_address'),
  userAgent: text('user_agent'),
  ...timestamps(),
});

export const accounts = pgTable('accounts', {
  id: text('id').primaryKey(),
  userId: userId(),
  accountId: text('account_id').notNull(),
  providerId: text('provider_id').notNull(),
  accessToken: text('access_token'),
  refreshToken: text('refresh_token'),
  idToken: text('id_token'),
  accessTokenExpiresAt: date('access_token_expires_at'),
  refreshTokenExpiresAt: date('refresh_token_expires_at'),
  scope: text('scope'),
  password: text('password'),
  ...timestamps(),
});

export const verifications = pgTable(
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
