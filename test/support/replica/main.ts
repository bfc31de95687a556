// The console without its pages, as a process that can be killed or paused. It starts in a fraction of Next's time.
import { serve } from '@hono/node-server'
import { stopOnSignal } from '@/cli/shutdown'
import { createApi } from '@/lib/api'
import { startRuntime } from '@/lib/runtime/start'
import { completeSettings, readSettings } from '@/lib/settings'

const settings = completeSettings(readSettings(process.env))
const runtime = await startRuntime(settings, undefined, JSON.parse(process.env.TIMING ?? '{}'))
const api = createApi()
stopOnSignal(() => runtime.stop())
serve(
  { fetch: (request) => api(request, runtime), hostname: '127.0.0.1', port: 0, overrideGlobalObjects: false },
  ({ port }) => console.log(`http://127.0.0.1:${port} is ready`),
)
