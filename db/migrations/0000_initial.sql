CREATE TABLE "accounts" (
	"id" text PRIMARY KEY NOT NULL,
	"user_id" text NOT NULL,
	"account_id" text NOT NULL,
	"provider_id" text NOT NULL,
	"access_token" text,
	"refresh_token" text,
	"id_token" text,
	"access_token_expires_at" timestamp with time zone,
	"refresh_token_expires_at" timestamp with time zone,
	"scope" text,
	"password" text,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"updated_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "secrets" (
	"name" text PRIMARY KEY NOT NULL,
	"value" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "sign_ins" (
	"id" text PRIMARY KEY NOT NULL,
	"user_id" text NOT NULL,
	"token" text NOT NULL,
	"expires_at" timestamp with time zone NOT NULL,
	"ip_address" text,
	"user_agent" text,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"updated_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "sign_ins_token_unique" UNIQUE("token")
);
--> statement-breakpoint
CREATE TABLE "tokens" (
	"id" text PRIMARY KEY NOT NULL,
	"name" text NOT NULL,
	"scope" text NOT NULL,
	"hash" text NOT NULL,
	"created_at" timestamp with time zone NOT NULL,
	"revoked_at" timestamp with time zone,
	CONSTRAINT "tokens_hash_unique" UNIQUE("hash")
);
--> statement-breakpoint
CREATE TABLE "users" (
	"id" text PRIMARY KEY NOT NULL,
	"name" text NOT NULL,
	"email" text NOT NULL,
	"email_verified" boolean DEFAULT false NOT NULL,
	"image" text,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"updated_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "users_email_unique" UNIQUE("email")
);
--> statement-breakpoint
CREATE TABLE "verifications" (
	"id" text PRIMARY KEY NOT NULL,
	"identifier" text NOT NULL,
	"value" text NOT NULL,
	"expires_at" timestamp with time zone NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"updated_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "event_contents" (
	"session_id" text NOT NULL,
	"key" text NOT NULL,
	"content" json NOT NULL,
	CONSTRAINT "event_contents_session_id_key_pk" PRIMARY KEY("session_id","key")
);
--> statement-breakpoint
CREATE TABLE "events" (
	"session_id" text NOT NULL,
	"key" text NOT NULL,
	"seq" integer NOT NULL,
	"kind" text NOT NULL,
	"at" timestamp with time zone NOT NULL,
	"record" json NOT NULL,
	CONSTRAINT "events_session_id_key_pk" PRIMARY KEY("session_id","key")
);
--> statement-breakpoint
CREATE TABLE "rejected_events" (
	"source_id" text NOT NULL,
	"hash" text NOT NULL,
	"position" bigint NOT NULL,
	"reason" text NOT NULL,
	"payload" text NOT NULL,
	"at" timestamp with time zone NOT NULL,
	CONSTRAINT "rejected_events_source_id_hash_pk" PRIMARY KEY("source_id","hash")
);
--> statement-breakpoint
CREATE TABLE "tool_calls" (
	"session_id" text NOT NULL,
	"id" text NOT NULL,
	"name" text,
	"message_id" text,
	"started_at" timestamp with time zone,
	"ended_at" timestamp with time zone,
	"is_error" boolean NOT NULL,
	CONSTRAINT "tool_calls_session_id_id_pk" PRIMARY KEY("session_id","id")
);
--> statement-breakpoint
CREATE TABLE "hosts" (
	"id" text PRIMARY KEY NOT NULL,
	"name" text NOT NULL,
	"agent_version" text NOT NULL,
	"ephemeral" boolean NOT NULL,
	"backlog_bytes" bigint DEFAULT 0 NOT NULL,
	"heard_at" timestamp with time zone NOT NULL,
	"retired_at" timestamp with time zone
);
--> statement-breakpoint
CREATE TABLE "sources" (
	"id" text PRIMARY KEY NOT NULL,
	"host_id" text NOT NULL,
	"kind" text NOT NULL,
	"history" boolean NOT NULL,
	"takes_input" boolean NOT NULL,
	"user_name" text,
	"ci_url" text,
	"labels" jsonb NOT NULL,
	"heard_at" timestamp with time zone NOT NULL,
	"current_at" timestamp with time zone,
	"ended" boolean NOT NULL,
	"skipped_lines" bigint DEFAULT 0 NOT NULL,
	"shed_events" bigint DEFAULT 0 NOT NULL,
	"dropped_events" bigint DEFAULT 0 NOT NULL,
	"last_position" bigint NOT NULL,
	"last_session_id" text
);
--> statement-breakpoint
CREATE TABLE "messages" (
	"id" text NOT NULL,
	"session_id" text NOT NULL,
	"owned" boolean NOT NULL,
	"stretch" integer,
	"at" timestamp with time zone NOT NULL,
	"model" text NOT NULL,
	"subagent" boolean NOT NULL,
	"fast" boolean NOT NULL,
	"us_only" boolean NOT NULL,
	"input" bigint DEFAULT 0 NOT NULL,
	"output" bigint DEFAULT 0 NOT NULL,
	"cache_read" bigint DEFAULT 0 NOT NULL,
	"cache_write" bigint DEFAULT 0 NOT NULL,
	"cache_write_1h" bigint DEFAULT 0 NOT NULL,
	"web_searches" bigint DEFAULT 0 NOT NULL,
	CONSTRAINT "messages_session_id_id_pk" PRIMARY KEY("session_id","id")
);
--> statement-breakpoint
CREATE TABLE "reports" (
	"session_id" text NOT NULL,
	"key" text NOT NULL,
	"seq" integer NOT NULL,
	"report" jsonb NOT NULL,
	CONSTRAINT "reports_session_id_key_pk" PRIMARY KEY("session_id","key")
);
--> statement-breakpoint
CREATE TABLE "spend" (
	"session_id" text NOT NULL,
	"quarter" timestamp with time zone NOT NULL,
	"model" text NOT NULL,
	"project" text NOT NULL,
	"input" bigint DEFAULT 0 NOT NULL,
	"output" bigint DEFAULT 0 NOT NULL,
	"cache_read" bigint DEFAULT 0 NOT NULL,
	"cache_write" bigint DEFAULT 0 NOT NULL,
	"cache_write_1h" bigint DEFAULT 0 NOT NULL,
	"web_searches" bigint DEFAULT 0 NOT NULL,
	"cost_nanos" bigint DEFAULT 0 NOT NULL,
	"list_nanos" bigint DEFAULT 0 NOT NULL,
	"unpriced_nanos" bigint DEFAULT 0 NOT NULL,
	"estimated" bigint DEFAULT 0 NOT NULL,
	"unpriced" bigint DEFAULT 0 NOT NULL,
	CONSTRAINT "spend_session_id_quarter_model_pk" PRIMARY KEY("session_id","quarter","model")
);
--> statement-breakpoint
CREATE TABLE "spend_rollups" (
	"quarter" timestamp with time zone NOT NULL,
	"project" text NOT NULL,
	"model" text NOT NULL,
	"input" bigint DEFAULT 0 NOT NULL,
	"output" bigint DEFAULT 0 NOT NULL,
	"cache_read" bigint DEFAULT 0 NOT NULL,
	"cache_write" bigint DEFAULT 0 NOT NULL,
	"cache_write_1h" bigint DEFAULT 0 NOT NULL,
	"web_searches" bigint DEFAULT 0 NOT NULL,
	"cost_nanos" bigint DEFAULT 0 NOT NULL,
	"list_nanos" bigint DEFAULT 0 NOT NULL,
	"unpriced_nanos" bigint DEFAULT 0 NOT NULL,
	"estimated" bigint DEFAULT 0 NOT NULL,
	"unpriced" bigint DEFAULT 0 NOT NULL,
	CONSTRAINT "spend_rollups_quarter_project_model_pk" PRIMARY KEY("quarter","project","model")
);
--> statement-breakpoint
CREATE TABLE "findings" (
	"session_id" text NOT NULL,
	"check_name" text NOT NULL,
	"subject" text NOT NULL,
	"code" text NOT NULL,
	"at" timestamp with time zone NOT NULL,
	"resolved" boolean NOT NULL,
	CONSTRAINT "findings_session_id_check_name_subject_pk" PRIMARY KEY("session_id","check_name","subject")
);
--> statement-breakpoint
CREATE TABLE "runs" (
	"session_id" text NOT NULL,
	"number" integer NOT NULL,
	"source_id" text NOT NULL,
	"started_at" timestamp with time zone NOT NULL,
	"last_event_at" timestamp with time zone NOT NULL,
	"turns" integer NOT NULL,
	"resumed" boolean NOT NULL,
	"continues_session_id" text,
	"exit_code" bigint,
	"exit_signal" text,
	CONSTRAINT "runs_session_id_number_pk" PRIMARY KEY("session_id","number")
);
--> statement-breakpoint
CREATE TABLE "sessions" (
	"id" text PRIMARY KEY NOT NULL,
	"project" text NOT NULL,
	"host_id" text NOT NULL,
	"source_id" text NOT NULL,
	"state" jsonb,
	"revision" integer DEFAULT 0 NOT NULL,
	"status" text DEFAULT 'running' NOT NULL,
	"reason" jsonb,
	"activity" jsonb,
	"live" boolean DEFAULT false NOT NULL,
	"review_at" timestamp with time zone,
	"started_at" timestamp with time zone NOT NULL,
	"last_event_at" timestamp with time zone NOT NULL,
	"model" text,
	"version" text,
	"branch" text,
	"title_key" text,
	"detail_key" text,
	"shares_messages" boolean DEFAULT false NOT NULL,
	"tool_calls" integer DEFAULT 0 NOT NULL,
	"tool_errors" integer DEFAULT 0 NOT NULL,
	"input" bigint DEFAULT 0 NOT NULL,
	"output" bigint DEFAULT 0 NOT NULL,
	"cache_read" bigint DEFAULT 0 NOT NULL,
	"cache_write" bigint DEFAULT 0 NOT NULL,
	"cache_write_1h" bigint DEFAULT 0 NOT NULL,
	"web_searches" bigint DEFAULT 0 NOT NULL,
	"cost_nanos" bigint DEFAULT 0 NOT NULL,
	"list_nanos" bigint DEFAULT 0 NOT NULL,
	"unpriced_nanos" bigint DEFAULT 0 NOT NULL,
	"estimated" bigint DEFAULT 0 NOT NULL,
	"unpriced" bigint DEFAULT 0 NOT NULL
);
--> statement-breakpoint
ALTER TABLE "accounts" ADD CONSTRAINT "accounts_user_id_users_id_fk" FOREIGN KEY ("user_id") REFERENCES "public"."users"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "sign_ins" ADD CONSTRAINT "sign_ins_user_id_users_id_fk" FOREIGN KEY ("user_id") REFERENCES "public"."users"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "sources" ADD CONSTRAINT "sources_host_id_hosts_id_fk" FOREIGN KEY ("host_id") REFERENCES "public"."hosts"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "reports" ADD CONSTRAINT "reports_session_id_sessions_id_fk" FOREIGN KEY ("session_id") REFERENCES "public"."sessions"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "spend" ADD CONSTRAINT "spend_session_id_sessions_id_fk" FOREIGN KEY ("session_id") REFERENCES "public"."sessions"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "findings" ADD CONSTRAINT "findings_session_id_sessions_id_fk" FOREIGN KEY ("session_id") REFERENCES "public"."sessions"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "runs" ADD CONSTRAINT "runs_session_id_sessions_id_fk" FOREIGN KEY ("session_id") REFERENCES "public"."sessions"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "runs" ADD CONSTRAINT "runs_source_id_sources_id_fk" FOREIGN KEY ("source_id") REFERENCES "public"."sources"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "sessions" ADD CONSTRAINT "sessions_host_id_hosts_id_fk" FOREIGN KEY ("host_id") REFERENCES "public"."hosts"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "sessions" ADD CONSTRAINT "sessions_source_id_sources_id_fk" FOREIGN KEY ("source_id") REFERENCES "public"."sources"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "verifications_by_identifier" ON "verifications" USING btree ("identifier");--> statement-breakpoint
CREATE INDEX "events_in_order" ON "events" USING btree ("session_id","seq");--> statement-breakpoint
CREATE INDEX "sources_by_host" ON "sources" USING btree ("host_id");--> statement-breakpoint
CREATE INDEX "messages_by_id" ON "messages" USING btree ("id");--> statement-breakpoint
CREATE UNIQUE INDEX "messages_have_one_owner" ON "messages" USING btree ("id") WHERE "messages"."owned";--> statement-breakpoint
CREATE INDEX "findings_by_time" ON "findings" USING btree ("at");--> statement-breakpoint
CREATE INDEX "sessions_by_start" ON "sessions" USING btree ("started_at","id");--> statement-breakpoint
CREATE INDEX "sessions_by_project" ON "sessions" USING btree ("project","started_at","id");--> statement-breakpoint
CREATE INDEX "sessions_by_status" ON "sessions" USING btree ("status","started_at");--> statement-breakpoint
CREATE INDEX "sessions_by_last_event" ON "sessions" USING btree ("last_event_at");--> statement-breakpoint
CREATE INDEX "sessions_by_source" ON "sessions" USING btree ("source_id");--> statement-breakpoint
CREATE INDEX "sessions_live" ON "sessions" USING btree ("started_at") WHERE "sessions"."live";--> statement-breakpoint
CREATE INDEX "sessions_to_review" ON "sessions" USING btree ("review_at") WHERE "sessions"."review_at" is not null;