import { z } from 'zod'
import { planRequestSchema } from '@/lib/preview/plan-input'
import { exportPlan } from '@/lib/services/export'
import { createPlanJson, getPlan } from '@/lib/services/plans'
import { stagePlan } from '@/lib/services/recovery'
import { applyPlan } from '@/lib/services/runs'
import { JsonResponse } from '../json-response'
import { route } from '../route'
import { plan, run, stages, time } from '../schemas'

export const planRoutes = [
  route({
    method: 'POST',
    path: '/plans',
    name: 'createPlan',
    summary: 'Preview manifests, files or actions. Sends no write to Google.',
    body: planRequestSchema.extend({ stages: stages.optional() }),
    checkedByService: true,
    status: 201,
    answer: plan,
    refusals: ['google_error'],
    handle: async ({ runtime, actor, body, signal }) =>
      new JsonResponse(await createPlanJson(runtime, actor, body, signal), 201),
  }),
  route({
    method: 'GET',
    path: '/plans/:id',
    name: 'getPlan',
    summary: 'Read a plan.',
    answer: plan,
    handle: ({ runtime, actor, params }) => getPlan(runtime, actor, params.id),
  }),
  route({
    method: 'GET',
    path: '/plans/:id/terraform',
    name: 'exportPlan',
    summary: "Write a plan's resources, as they will be once it is applied, as Terraform.",
    produces: 'text',
    handle: ({ runtime, actor, params }) => exportPlan(runtime, actor, params.id),
  }),
  route({
    method: 'POST',
    path: '/plans/:id/stages',
    name: 'stagePlan',
    summary: 'Preview a plan again in these stages, or in none for an empty list. The answer is a new plan.',
    body: z.strictObject({ stages }),
    checkedByService: true,
    status: 201,
    answer: plan,
    refusals: ['conflict', 'google_error'],
    // A body without the list is a mistake, and not a wish for no stages.
    handle: ({ runtime, actor, params, body }) => stagePlan(runtime, actor, params.id, body?.stages ?? {}),
  }),
  route({
    method: 'POST',
    path: '/plans/:id/apply',
    name: 'applyPlan',
    summary: 'Apply a plan. A plan has one run: applying again answers with that run.',
    body: z.strictObject({
      confirm: z.array(z.string()).default([]).describe('The id of every change that deletes or replaces.'),
      startAt: time
        .optional()
        .describe('Schedules the run. It is checked again when it starts, and fails if over 15 minutes late.'),
    }),
    status: 202,
    answer: run,
    refusals: ['confirmation_required', 'stale', 'approval_required', 'blocked', 'google_error'],
    handle: ({ runtime, actor, params, body }) => applyPlan(runtime, actor, params.id, body),
  }),
]
