// Written by `npm run db:generate`.
export default `
CREATE TABLE "audit" (
	"position" integer PRIMARY KEY NOT NULL,
	"entry" text NOT NULL,
	"hash" text NOT NULL,
	"at" timestamp (3) with time zone NOT NULL,
	"actor" text NOT NULL,
	"action" text NOT NULL,
	"target" text NOT NULL,
	"projects" text[] NOT NULL
);

CREATE TABLE "reviews" (
	"plan_id" text PRIMARY KEY NOT NULL,
	"title" text NOT NULL,
	"author" text NOT NULL,
	"projects" text[] NOT NULL,
	"status" text,
	"events" text NOT NULL,
	"updated_at" timestamp (3) with time zone NOT NULL
);

CREATE TABLE "rulebooks" (
	"position" bigserial PRIMARY KEY NOT NULL,
	"rulebook" text NOT NULL
);

CREATE TABLE "webhooks" (
	"id" text PRIMARY KEY NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	"settings" text NOT NULL,
	"sealed_url" text NOT NULL,
	"sealed_secret" text NOT NULL,
	"last_attempt" text
);

CREATE TABLE "baselines" (
	"id" text PRIMARY KEY NOT NULL,
	"project" text NOT NULL,
	"wanted" text NOT NULL,
	"whole" text NOT NULL,
	"applied_at" timestamp (3) with time zone NOT NULL,
	"unsettled" boolean DEFAULT false NOT NULL
);

CREATE TABLE "dismissals" (
	"project" text NOT NULL,
	"finding_id" text NOT NULL,
	"reason" text NOT NULL,
	"actor" text NOT NULL,
	"at" timestamp (3) with time zone NOT NULL,
	CONSTRAINT "dismissals_project_finding_id_pk" PRIMARY KEY("project","finding_id")
);

CREATE TABLE "resource_events" (
	"position" bigserial PRIMARY KEY NOT NULL,
	"resource_id" text NOT NULL,
	"at" timestamp (3) with time zone NOT NULL,
	"type" text NOT NULL,
	"fields" text NOT NULL,
	"actor" text
);

CREATE TABLE "sites" (
	"project" text PRIMARY KEY NOT NULL,
	"version" uuid DEFAULT gen_random_uuid() NOT NULL,
	"runs_ended" integer DEFAULT 0 NOT NULL,
	"runs_seen" integer DEFAULT 0 NOT NULL,
	"due_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	"body" "bytea"
);

CREATE TABLE "sync_state" (
	"id" integer PRIMARY KEY NOT NULL,
	"holder" text,
	"held_until" timestamp (3) with time zone,
	"searched_at" timestamp (3) with time zone,
	"search_failure" text
);

CREATE TABLE "plans" (
	"id" text PRIMARY KEY NOT NULL,
	"created_at" timestamp (3) with time zone NOT NULL,
	"author" text NOT NULL,
	"body" "bytea" NOT NULL,
	"expires_at" timestamp (3) with time zone
);

CREATE TABLE "locks" (
	"run_id" text NOT NULL,
	"resource_id" text NOT NULL,
	"turn" integer NOT NULL,
	CONSTRAINT "locks_run_id_resource_id_pk" PRIMARY KEY("run_id","resource_id")
);

CREATE TABLE "run_resources" (
	"resource_id" text NOT NULL,
	"run_id" text NOT NULL,
	CONSTRAINT "run_resources_resource_id_run_id_pk" PRIMARY KEY("resource_id","run_id")
);

CREATE TABLE "runs" (
	"id" text PRIMARY KEY NOT NULL,
	"position" bigserial NOT NULL,
	"plan_id" text NOT NULL,
	"status" text NOT NULL,
	"title" text NOT NULL,
	"actor" text NOT NULL,
	"projects" text[] NOT NULL,
	"created_at" timestamp (3) with time zone DEFAULT now() NOT NULL,
	"start_at" timestamp (3) with time zone,
	"admitted_at" timestamp (3) with time zone,
	"ended_at" timestamp (3) with time zone,
	"error" text,
	"cancelled_by" text,
	"epoch" integer DEFAULT 0 NOT NULL,
	"lease_until" timestamp (3) with time zone,
	"version" integer DEFAULT 0 NOT NULL,
	CONSTRAINT "runs_position_unique" UNIQUE("position"),
	CONSTRAINT "runs_plan_id_unique" UNIQUE("plan_id")
);

CREATE TABLE "steps" (
	"run_id" text NOT NULL,
	"position" integer NOT NULL,
	"version" integer NOT NULL,
	"state" text NOT NULL,
	CONSTRAINT "steps_run_id_position_pk" PRIMARY KEY("run_id","position")
);

CREATE TABLE "members" (
	"email" text PRIMARY KEY NOT NULL,
	"membership" text NOT NULL,
	"role" text NOT NULL,
	"projects" text,
	"source" text NOT NULL,
	"added_at" timestamp (3) with time zone NOT NULL,
	"signed_in_at" timestamp (3) with time zone,
	"removed_at" timestamp (3) with time zone,
	"google_grant" text
);

CREATE TABLE "tokens" (
	"id" text PRIMARY KEY NOT NULL,
	"hash" text NOT NULL,
	"name" text NOT NULL,
	"member" text NOT NULL,
	"issuers" text[] NOT NULL,
	"created_at" timestamp (3) with time zone NOT NULL,
	"expires_at" timestamp (3) with time zone,
	"used_at" timestamp (3) with time zone,
	CONSTRAINT "tokens_hash_unique" UNIQUE("hash")
);

ALTER TABLE "reviews" ADD CONSTRAINT "reviews_plan_id_plans_id_fk" FOREIGN KEY ("plan_id") REFERENCES "plans"("id") ON DELETE no action ON UPDATE no action;

ALTER TABLE "locks" ADD CONSTRAINT "locks_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "runs"("id") ON DELETE no action ON UPDATE no action;

ALTER TABLE "run_resources" ADD CONSTRAINT "run_resources_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "runs"("id") ON DELETE no action ON UPDATE no action;

ALTER TABLE "runs" ADD CONSTRAINT "runs_plan_id_plans_id_fk" FOREIGN KEY ("plan_id") REFERENCES "plans"("id") ON DELETE no action ON UPDATE no action;

ALTER TABLE "steps" ADD CONSTRAINT "steps_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "runs"("id") ON DELETE no action ON UPDATE no action;

CREATE INDEX "audit_by_time" ON "audit" USING btree ("at");

CREATE INDEX "reviews_by_status" ON "reviews" USING btree ("status","updated_at");

CREATE INDEX "baselines_by_project" ON "baselines" USING btree ("project");

CREATE INDEX "resource_events_by_resource" ON "resource_events" USING btree ("resource_id","at");

CREATE INDEX "plans_by_expiry" ON "plans" USING btree ("expires_at");

CREATE INDEX "locks_by_resource" ON "locks" USING btree ("resource_id","turn");

CREATE INDEX "run_resources_by_run" ON "run_resources" USING btree ("run_id");

CREATE INDEX "runs_by_lease" ON "runs" USING btree ("lease_until") WHERE lease_until is not null;

CREATE INDEX "runs_by_status" ON "runs" USING btree ("status","position");

CREATE INDEX "steps_by_version" ON "steps" USING btree ("run_id","version");

CREATE INDEX "tokens_by_member" ON "tokens" USING btree ("member");
`
