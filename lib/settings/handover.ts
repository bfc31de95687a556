import { AppError } from '@/lib/common/errors'
import type { Runtime } from '@/lib/runtime/types'
import type { Settings } from './types'

/** What only Next's bundles have. */
interface Code {
  startRuntime(settings: Settings): Promise<Runtime>
  api(request: Request, runtime: Runtime): Promise<Response>
}

export interface Started {
  runtime: Runtime
  api(request: Request): Promise<Response>
}

interface Handover {
  runtime: Promise<Runtime>
  /** Called from inside Next. Only the first call counts. */
  start(code: Code): void
}

/** Next only logs a failure to load, so its silence has to be noticed. */
const LOADED_WITHIN_MS = 120_000

// `serve` and each of Next's bundles have their own copies of every module, so what they share is a global.
const shared = globalThis as { plumbline?: Handover }

/** For `serve`, before it loads Next. Resolves once Next has started a runtime with these settings. */
export async function handOver(settings: Settings): Promise<Started> {
  let start: Handover['start']
  const loading = new Promise<Code>((resolve, reject) => {
    const advice = 'The console did not load. The lines above may say why; building or installing it again may help.'
    setTimeout(reject, LOADED_WITHIN_MS, new AppError('unavailable', advice)).unref()
    start = resolve
  })
  const starting = loading.then((code) => code.startRuntime(settings))
  shared.plumbline = { runtime: starting, start: (code) => start(code) }
  const [code, runtime] = await Promise.all([loading, starting])
  return { runtime, api: (request) => code.api(request, runtime) }
}

export function handover(): Handover {
  if (!shared.plumbline) throw new Error('The console must be started by `plumbline serve`.')
  return shared.plumbline
}
