import { z } from 'zod'
import { diagnose } from '@/lib/services/diagnose'
import { route } from '../route'

const checkup = z.looseObject({
  project: z.string().optional(),
  subject: z.string(),
  status: z.enum(['ok', 'warning', 'failed']),
  message: z.string(),
  fixes: z.array(z.string()).describe('Commands that put it right.'),
})

export const diagnosisRoutes = [
  route({
    method: 'GET',
    path: '/diagnosis',
    name: 'diagnose',
    summary: "Check the console's credentials, and each project's APIs and permissions.",
    query: z.object({ project: z.string().optional() }),
    answer: z.looseObject({ target: z.enum(['google', 'emulator']), items: z.array(checkup) }),
    handle: ({ runtime, actor, query }) => diagnose(runtime, actor, query.project),
  }),
]
