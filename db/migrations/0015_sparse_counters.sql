ALTER TABLE "messages" ALTER COLUMN "cache_write_1h" DROP DEFAULT;--> statement-breakpoint
ALTER TABLE "messages" ALTER COLUMN "cache_write_1h" DROP NOT NULL;--> statement-breakpoint
ALTER TABLE "messages" ALTER COLUMN "web_searches" DROP DEFAULT;--> statement-breakpoint
ALTER TABLE "messages" ALTER COLUMN "web_searches" DROP NOT NULL;--> statement-breakpoint
ALTER TABLE "messages" ALTER COLUMN "carried_read" DROP DEFAULT;--> statement-breakpoint
ALTER TABLE "messages" ALTER COLUMN "carried_read" DROP NOT NULL;--> statement-breakpoint
ALTER TABLE "messages" ALTER COLUMN "carried_written" DROP DEFAULT;--> statement-breakpoint
ALTER TABLE "messages" ALTER COLUMN "carried_written" DROP NOT NULL;--> statement-breakpoint
ALTER TABLE "messages" ALTER COLUMN "carried_input" DROP DEFAULT;--> statement-breakpoint
ALTER TABLE "messages" ALTER COLUMN "carried_input" DROP NOT NULL;--> statement-breakpoint
ALTER TABLE "messages" ALTER COLUMN "expired" DROP DEFAULT;--> statement-breakpoint
ALTER TABLE "messages" ALTER COLUMN "expired" DROP NOT NULL;--> statement-breakpoint
ALTER TABLE "messages" ALTER COLUMN "broken" DROP DEFAULT;--> statement-breakpoint
ALTER TABLE "messages" ALTER COLUMN "broken" DROP NOT NULL;