CREATE TABLE "sso_groups" (
	"name" text PRIMARY KEY NOT NULL,
	"grants" jsonb NOT NULL
);
--> statement-breakpoint
ALTER TABLE "accounts" DROP COLUMN "access_token";--> statement-breakpoint
ALTER TABLE "accounts" DROP COLUMN "refresh_token";--> statement-breakpoint
ALTER TABLE "accounts" DROP COLUMN "id_token";--> statement-breakpoint
ALTER TABLE "accounts" DROP COLUMN "access_token_expires_at";--> statement-breakpoint
ALTER TABLE "accounts" DROP COLUMN "refresh_token_expires_at";--> statement-breakpoint
ALTER TABLE "accounts" DROP COLUMN "scope";--> statement-breakpoint
ALTER TABLE "sign_ins" DROP COLUMN "ip_address";--> statement-breakpoint
ALTER TABLE "sign_ins" DROP COLUMN "user_agent";--> statement-breakpoint
ALTER TABLE "accounts" ADD COLUMN "issuer" text;--> statement-breakpoint
ALTER TABLE "accounts" ADD COLUMN "groups" jsonb;--> statement-breakpoint
ALTER TABLE "accounts" ADD COLUMN "has_group_grants" boolean DEFAULT false NOT NULL;--> statement-breakpoint
-- Cookies keep working, and the database can no longer be used to make one.
UPDATE "sign_ins" SET "token" = encode(sha256(convert_to("token", 'UTF8')), 'hex');--> statement-breakpoint
-- Someone who has only single sign-on must go back to the provider within a day.
UPDATE "sign_ins" SET "expires_at" = least("expires_at", now() + interval '12 hours')
WHERE "user_id" IN (SELECT "user_id" FROM "accounts" GROUP BY "user_id" HAVING bool_and("provider_id" = 'oidc'));
