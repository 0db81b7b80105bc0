ALTER TABLE "tokens" ADD COLUMN "made_by_user_id" text;--> statement-breakpoint
ALTER TABLE "tokens" ADD COLUMN "person_id" text;--> statement-breakpoint
ALTER TABLE "alert_members" ADD COLUMN "person_id" text;--> statement-breakpoint
ALTER TABLE "channels" ADD COLUMN "person_id" text;--> statement-breakpoint
ALTER TABLE "hosts" ADD COLUMN "name_heard_at" timestamp with time zone;--> statement-breakpoint
ALTER TABLE "hosts" ADD COLUMN "other_name" text;--> statement-breakpoint
ALTER TABLE "hosts" ADD COLUMN "token_id" text;--> statement-breakpoint
ALTER TABLE "hosts" ADD COLUMN "person_id" text;--> statement-breakpoint
ALTER TABLE "sources" ADD COLUMN "person_id" text;--> statement-breakpoint
ALTER TABLE "spend" ADD COLUMN "source_id" text;--> statement-breakpoint
UPDATE "spend" SET "source_id" = coalesce(
	(SELECT "source_id" FROM "runs" WHERE "session_id" = "spend"."session_id" AND "number" = "spend"."run"),
	(SELECT "state" -> 'transcript' ->> 'sourceId' FROM "session_states" WHERE "session_id" = "spend"."session_id"),
	(SELECT "source_id" FROM "sessions" WHERE "id" = "spend"."session_id"),
	''
);--> statement-breakpoint
ALTER TABLE "spend" ALTER COLUMN "source_id" SET NOT NULL;--> statement-breakpoint
ALTER TABLE "sessions" ADD COLUMN "owner_id" text;--> statement-breakpoint
ALTER TABLE "sessions" ADD COLUMN "sharing" text DEFAULT 'private' NOT NULL;--> statement-breakpoint
CREATE INDEX "sources_by_person" ON "sources" USING btree ("person_id") WHERE "sources"."person_id" is not null;--> statement-breakpoint
CREATE INDEX "sessions_by_owner" ON "sessions" USING btree ("owner_id") WHERE "sessions"."owner_id" is not null;--> statement-breakpoint
UPDATE "hosts" SET "name_heard_at" = "heard_at";--> statement-breakpoint
UPDATE "tokens" SET "made_by_user_id" = (SELECT "id" FROM "users" WHERE "email" = "tokens"."created_by");
