ALTER TABLE "sessions" ADD COLUMN "is_output_known" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "sessions" ADD COLUMN "commits" bigint DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "sessions" ADD COLUMN "files_changed" bigint DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "sessions" ADD COLUMN "lines_added" bigint DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "sessions" ADD COLUMN "lines_removed" bigint DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "sessions" ADD COLUMN "pull_requests" jsonb;--> statement-breakpoint
ALTER TABLE "sessions" ADD COLUMN "branch_hashes" jsonb;--> statement-breakpoint
ALTER TABLE "tool_calls" ADD COLUMN "produced" jsonb;--> statement-breakpoint
CREATE INDEX "sessions_with_output" ON "sessions" USING btree ("last_event_at") WHERE ("sessions"."commits" > 0 or "sessions"."files_changed" > 0 or "sessions"."pull_requests" is not null or "sessions"."branch_hashes" is not null);--> statement-breakpoint
CREATE INDEX "sessions_doubtful" ON "sessions" USING btree ("last_event_at") WHERE "sessions"."doubts" is not null;