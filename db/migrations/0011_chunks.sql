CREATE TABLE "content_chunks" (
	"session_id" text NOT NULL,
	"id" uuid DEFAULT gen_random_uuid() NOT NULL,
	"stored_at" timestamp with time zone NOT NULL,
	"hashes" bigint[] NOT NULL,
	"contents" "bytea" NOT NULL,
	CONSTRAINT "content_chunks_session_id_id_pk" PRIMARY KEY("session_id","id")
);
--> statement-breakpoint
CREATE TABLE "event_chunks" (
	"session_id" text NOT NULL,
	"first_seq" integer NOT NULL,
	"last_seq" integer NOT NULL,
	"hashes" bigint[] NOT NULL,
	"outline" "bytea",
	"records" "bytea",
	"retries" json,
	"last_retry_at" timestamp with time zone,
	CONSTRAINT "event_chunks_session_id_last_seq_pk" PRIMARY KEY("session_id","last_seq")
);
--> statement-breakpoint
CREATE TABLE "pending_events" (
	"session_id" text NOT NULL,
	"total" integer NOT NULL,
	"events" "bytea" NOT NULL,
	CONSTRAINT "pending_events_session_id_total_pk" PRIMARY KEY("session_id","total")
);
--> statement-breakpoint
CREATE TABLE "session_checkpoints" (
	"session_id" text NOT NULL,
	"seq" integer NOT NULL,
	"state" json NOT NULL,
	CONSTRAINT "session_checkpoints_session_id_seq_pk" PRIMARY KEY("session_id","seq")
);
--> statement-breakpoint
CREATE TABLE "database_sizes" (
	"day" timestamp with time zone PRIMARY KEY NOT NULL,
	"bytes" bigint DEFAULT 0 NOT NULL,
	"free_bytes" bigint
);
--> statement-breakpoint
CREATE TABLE "tool_call_chunks" (
	"session_id" text NOT NULL,
	"id" uuid DEFAULT gen_random_uuid() NOT NULL,
	"hashes" bigint[] NOT NULL,
	"names" text[] NOT NULL,
	"starts_ms" bigint[] NOT NULL,
	"ends_ms" bigint[] NOT NULL,
	"errors" boolean[] NOT NULL,
	"calls" "bytea" NOT NULL,
	CONSTRAINT "tool_call_chunks_session_id_id_pk" PRIMARY KEY("session_id","id")
);
--> statement-breakpoint
DROP INDEX "messages_by_session";--> statement-breakpoint
DROP INDEX "messages_have_one_owner";--> statement-breakpoint
ALTER TABLE "messages" DROP CONSTRAINT "messages_id_session_id_pk";--> statement-breakpoint
ALTER TABLE "search_texts" ADD COLUMN "others" "bytea";--> statement-breakpoint
ALTER TABLE "sessions" ADD COLUMN "storage" text DEFAULT 'rows' NOT NULL;--> statement-breakpoint
ALTER TABLE "sessions" ADD COLUMN "dropped_up_to" integer DEFAULT 0 NOT NULL;--> statement-breakpoint
ALTER TABLE "sessions" ADD COLUMN "received_at" timestamp with time zone;--> statement-breakpoint
ALTER TABLE "sessions" ADD COLUMN "refold_at" timestamp with time zone;--> statement-breakpoint
ALTER TABLE "sessions" ADD COLUMN "settles_by_turn" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "session_checkpoints" ADD CONSTRAINT "session_checkpoints_session_id_sessions_id_fk" FOREIGN KEY ("session_id") REFERENCES "public"."sessions"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "content_chunks_by_age" ON "content_chunks" USING btree ("stored_at");--> statement-breakpoint
CREATE INDEX "event_chunks_with_retries" ON "event_chunks" USING btree ("last_retry_at") WHERE "event_chunks"."last_retry_at" is not null;--> statement-breakpoint
CREATE UNIQUE INDEX "messages_by_id" ON "messages" USING btree ("id",(case when "owned" then '' else "session_id" end));--> statement-breakpoint
CREATE INDEX "messages_by_segment" ON "messages" USING btree ("session_id",coalesce("stretch", -1),date_bin('15 minutes', "at", timestamptz '1970-01-01 00:00:00+00'));--> statement-breakpoint
CREATE INDEX "sessions_to_compact" ON "sessions" USING btree ("last_event_at") WHERE "sessions"."storage" = 'rows' and not "sessions"."live";--> statement-breakpoint
CREATE INDEX "sessions_to_refold" ON "sessions" USING btree ("refold_at") WHERE "sessions"."refold_at" is not null;--> statement-breakpoint
ALTER TABLE "event_chunks" ALTER COLUMN "outline" SET STORAGE EXTERNAL;--> statement-breakpoint
ALTER TABLE "event_chunks" ALTER COLUMN "records" SET STORAGE EXTERNAL;--> statement-breakpoint
ALTER TABLE "content_chunks" ALTER COLUMN "contents" SET STORAGE EXTERNAL;--> statement-breakpoint
ALTER TABLE "tool_call_chunks" ALTER COLUMN "calls" SET STORAGE EXTERNAL;--> statement-breakpoint
ALTER TABLE "pending_events" ALTER COLUMN "events" SET STORAGE EXTERNAL;--> statement-breakpoint
ALTER TABLE "event_chunks" ALTER COLUMN "hashes" SET STORAGE MAIN;--> statement-breakpoint
ALTER TABLE "content_chunks" ALTER COLUMN "hashes" SET STORAGE MAIN;--> statement-breakpoint
ALTER TABLE "tool_call_chunks" ALTER COLUMN "hashes" SET STORAGE MAIN;
