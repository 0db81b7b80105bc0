CREATE TABLE "waits" (
	"session_id" text NOT NULL,
	"key" text NOT NULL,
	"kind" text NOT NULL,
	"tool" text,
	"started_at" timestamp with time zone NOT NULL,
	"ended_at" timestamp with time zone NOT NULL,
	CONSTRAINT "waits_session_id_key_pk" PRIMARY KEY("session_id","key")
);
--> statement-breakpoint
ALTER TABLE "commands" ADD COLUMN "answers" jsonb;--> statement-breakpoint
ALTER TABLE "commands" ADD COLUMN "session_id" text;--> statement-breakpoint
ALTER TABLE "commands" ADD COLUMN "request_id" text;--> statement-breakpoint
ALTER TABLE "sessions" ADD COLUMN "open_waits" jsonb;--> statement-breakpoint
ALTER TABLE "waits" ADD CONSTRAINT "waits_session_id_sessions_id_fk" FOREIGN KEY ("session_id") REFERENCES "public"."sessions"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "waits_by_start" ON "waits" USING btree ("started_at");--> statement-breakpoint
CREATE UNIQUE INDEX "commands_by_request" ON "commands" USING btree ("session_id","request_id") WHERE "commands"."session_id" is not null;