CREATE TABLE "projects" (
	"id" text PRIMARY KEY NOT NULL,
	"name" text NOT NULL,
	"former_names" jsonb NOT NULL,
	"merged_into" text,
	CONSTRAINT "projects_name_unique" UNIQUE("name")
);
--> statement-breakpoint
ALTER TABLE "invitations" ADD COLUMN "grants" jsonb;--> statement-breakpoint
ALTER TABLE "tokens" ADD COLUMN "grants" jsonb;--> statement-breakpoint
ALTER TABLE "users" ADD COLUMN "grants" jsonb;--> statement-breakpoint
-- Renames were a setting. One that took the project's settings along becomes a former name, and any other a merge.
WITH renames AS (
	SELECT one ->> 'from' AS former, one ->> 'to' AS target, coalesce((one ->> 'isPlain')::boolean, false) AS is_plain
	FROM "settings", jsonb_array_elements("value" -> 'renames') AS one
	WHERE "name" = 'project names' AND "project" = ''
), named AS (
	SELECT target AS name, coalesce(jsonb_agg(former) FILTER (WHERE is_plain), '[]') AS former_names, NULL AS target
	FROM renames GROUP BY renames.target
	UNION ALL
	SELECT former, '[]', target FROM renames WHERE NOT is_plain
)
INSERT INTO "projects" ("id", "name", "former_names", "merged_into")
SELECT left(encode(sha256(convert_to(name, 'UTF8')), 'hex'), 32), name, former_names,
	left(encode(sha256(convert_to(target, 'UTF8')), 'hex'), 32)
FROM named;--> statement-breakpoint
DELETE FROM "settings" WHERE "name" = 'project names';
