// Written by `npm run db:generate`.
export default `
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

ALTER TABLE "locks" ADD CONSTRAINT "locks_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "runs"("id") ON DELETE no action ON UPDATE no action;

ALTER TABLE "run_resources" ADD CONSTRAINT "run_resources_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "runs"("id") ON DELETE no action ON UPDATE no action;

ALTER TABLE "runs" ADD CONSTRAINT "runs_plan_id_plans_id_fk" FOREIGN KEY ("plan_id") REFERENCES "plans"("id") ON DELETE no action ON UPDATE no action;

ALTER TABLE "steps" ADD CONSTRAINT "steps_run_id_runs_id_fk" FOREIGN KEY ("run_id") REFERENCES "runs"("id") ON DELETE no action ON UPDATE no action;

CREATE INDEX "plans_by_expiry" ON "plans" USING btree ("expires_at");

CREATE INDEX "locks_by_resource" ON "locks" USING btree ("resource_id","turn");

CREATE INDEX "runs_by_lease" ON "runs" USING btree ("lease_until") WHERE lease_until is not null;

CREATE INDEX "runs_by_status" ON "runs" USING btree ("status","position");

CREATE INDEX "steps_by_version" ON "steps" USING btree ("run_id","version");
`
