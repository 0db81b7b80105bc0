CREATE TABLE "loops" (
	"name" text PRIMARY KEY NOT NULL,
	"succeeded_at" timestamp with time zone,
	"failed_at" timestamp with time zone,
	"error" text
);
--> statement-breakpoint
CREATE TABLE "set_aside" (
	"session_id" text NOT NULL,
	"key" text NOT NULL,
	"step" text NOT NULL,
	"reason" text NOT NULL,
	"at" timestamp with time zone NOT NULL,
	"tried_at" timestamp with time zone NOT NULL,
	"host" text,
	"source_id" text,
	"event_count" integer DEFAULT 0 NOT NULL,
	"batch" text,
	"contents" text,
	CONSTRAINT "set_aside_session_id_key_pk" PRIMARY KEY("session_id","key")
);
