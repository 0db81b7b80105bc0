CREATE TABLE "executions" (
	"id" text PRIMARY KEY NOT NULL,
	"project" text NOT NULL,
	"reported_project" text NOT NULL,
	"job" text NOT NULL,
	"started_at" timestamp with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "jobs" (
	"project" text NOT NULL,
	"name" text NOT NULL,
	"cron" text,
	"every_seconds" integer,
	"time_zone" text DEFAULT 'UTC' NOT NULL,
	"grace_seconds" integer DEFAULT 900 NOT NULL,
	"expect" text,
	"paused" boolean DEFAULT false NOT NULL,
	"expected_from" timestamp with time zone,
	"due_at" timestamp with time zone,
	"missed" boolean DEFAULT false NOT NULL,
	"problems" jsonb,
	"review_at" timestamp with time zone,
	CONSTRAINT "jobs_project_name_pk" PRIMARY KEY("project","name")
);
--> statement-breakpoint
ALTER TABLE "alert_members" ADD COLUMN "job" text;--> statement-breakpoint
ALTER TABLE "silences" ADD COLUMN "job" text;--> statement-breakpoint
ALTER TABLE "sources" ADD COLUMN "execution_id" text;--> statement-breakpoint
ALTER TABLE "sources" ADD COLUMN "job" text;--> statement-breakpoint
ALTER TABLE "sources" ADD COLUMN "exit_code" integer;--> statement-breakpoint
ALTER TABLE "sources" ADD COLUMN "exit_signal" text;--> statement-breakpoint
ALTER TABLE "sources" ADD COLUMN "stopped_by" text;--> statement-breakpoint
CREATE INDEX "executions_by_job" ON "executions" USING btree ("project","job","started_at","id");--> statement-breakpoint
CREATE INDEX "jobs_to_review" ON "jobs" USING btree ("review_at") WHERE "jobs"."review_at" is not null;--> statement-breakpoint
CREATE INDEX "sources_by_execution" ON "sources" USING btree ("execution_id") WHERE "sources"."execution_id" is not null;--> statement-breakpoint
CREATE INDEX "sources_of_open_executions" ON "sources" USING btree ("id") WHERE "sources"."execution_id" is not null and not "sources"."ended";--> statement-breakpoint
CREATE INDEX "runs_by_source" ON "runs" USING btree ("source_id");