CREATE TABLE "protocol_unknowns" (
	"session_id" text NOT NULL,
	"kind" text NOT NULL,
	"name" text NOT NULL,
	"count" integer NOT NULL,
	CONSTRAINT "protocol_unknowns_session_id_kind_name_pk" PRIMARY KEY("session_id","kind","name")
);
--> statement-breakpoint
ALTER TABLE "sessions" ADD COLUMN "doubts" jsonb;--> statement-breakpoint
ALTER TABLE "sessions" ADD COLUMN "state_version" integer DEFAULT 1 NOT NULL;--> statement-breakpoint
ALTER TABLE "sessions" ADD COLUMN "provider" text;--> statement-breakpoint
ALTER TABLE "protocol_unknowns" ADD CONSTRAINT "protocol_unknowns_session_id_sessions_id_fk" FOREIGN KEY ("session_id") REFERENCES "public"."sessions"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "sessions_by_state_version" ON "sessions" USING btree ("state_version");