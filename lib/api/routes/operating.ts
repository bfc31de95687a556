import { Readable } from 'node:stream'
import { readMetrics, takeBackup } from '@/lib/services/operating'
import { route } from '../route'

export const operatingRoutes = [
  route({
    method: 'GET',
    path: '/metrics',
    name: 'readMetrics',
    summary: "This replica's metrics, in Prometheus's text format.",
    produces: 'text',
    handle: ({ runtime, actor }) => readMetrics(runtime, actor),
  }),
  route({
    method: 'GET',
    path: '/backup',
    name: 'takeBackup',
    summary: 'All records as one gzipped file, for `plumbline restore`. Admins only.',
    async handle({ runtime, actor }) {
      const { content, bytes } = await takeBackup(runtime, actor)
      const headers = {
        'content-type': 'application/gzip',
        'content-length': String(bytes),
        'content-disposition': 'attachment; filename="plumbline-backup.gz"',
        'x-plumbline-target': runtime.settings.targetKey,
      }
      return new Response(Readable.toWeb(content) as ReadableStream, { headers })
    },
  }),
]
