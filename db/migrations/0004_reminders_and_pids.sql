ALTER TABLE "alert_members" ADD COLUMN "pid" integer;--> statement-breakpoint
ALTER TABLE "alerts" ADD COLUMN "unacknowledged_since" timestamp with time zone;--> statement-breakpoint
ALTER TABLE "alerts" ADD COLUMN "clears_at" timestamp with time zone;--> statement-breakpoint
ALTER TABLE "channels" ADD COLUMN "remind_after_seconds" integer DEFAULT 14400 NOT NULL;--> statement-breakpoint
ALTER TABLE "channels" ADD COLUMN "escalate_after_seconds" integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "channels" ADD COLUMN "switched_off_at" timestamp with time zone;--> statement-breakpoint
ALTER TABLE "channels" ADD COLUMN "switched_off_by" text;--> statement-breakpoint
ALTER TABLE "deliveries" ADD COLUMN "reason" text;--> statement-breakpoint
ALTER TABLE "deliveries" ADD COLUMN "projects" jsonb;--> statement-breakpoint
ALTER TABLE "deliveries" ADD COLUMN "severity" text;--> statement-breakpoint
ALTER TABLE "sources" ADD COLUMN "pid" integer;--> statement-breakpoint
UPDATE "deliveries" SET "reason" = 'new' WHERE "type" = 'firing';--> statement-breakpoint
-- A channel that has been sent an open alert counts as knowing all of it, so that the upgrade sends no update.
UPDATE "deliveries" SET "severity" = "alerts"."severity", "projects" = to_jsonb(array(
	SELECT DISTINCT "project" FROM "alert_members" WHERE "alert_id" = "alerts"."id" AND "project" IS NOT NULL))
FROM "alerts" WHERE "alerts"."id" = "deliveries"."alert_id" AND "alerts"."resolved_at" IS NULL;--> statement-breakpoint
-- These are the answers after which a channel was switched off automatically.
UPDATE "channels" SET "switched_off_at" = coalesce("last_attempt_at", "created_at"), "switched_off_by" = "last_fault"
WHERE NOT "enabled" AND "type" || ' ' || "last_fault" ~ '^(slack HTTP (404|410)|discord HTTP 40[134]|webhook HTTP 410)';
