import { AppError } from '@/lib/common/errors'
import type { Runtime } from '@/lib/runtime/types'
import type { Settings } from './types'

interface Handover {
  runtime: Promise<Runtime>
  /** Called from inside Next, which alone has the runtime's code. Only the first call counts. */
  start(startRuntime: (settings: Settings) => Promise<Runtime>): void
}

/** Next only logs a failure to load, so its silence has to be noticed. */
const LOADED_WITHIN_MS = 120_000

// `serve` and each of Next's bundles have their own copies of every module, so what they share is a global.
const shared = globalThis as { plumbline?: Handover }

/** For `serve`, before it loads Next. Returns the runtime that Next will start with these settings. */
export function handOver(settings: Settings): Promise<Runtime> {
  let start: Handover['start']
  const runtime = new Promise<Parameters<Handover['start']>[0]>((resolve, reject) => {
    const advice = 'The console did not load. The lines above may say why; building or installing it again may help.'
    setTimeout(reject, LOADED_WITHIN_MS, new AppError('unavailable', advice)).unref()
    start = resolve
  }).then((startRuntime) => startRuntime(settings))
  shared.plumbline = { runtime, start: (startRuntime) => start(startRuntime) }
  return runtime
}

export function handover(): Handover {
  if (!shared.plumbline) throw new Error('The console must be started by `plumbline serve`.')
  return shared.plumbline
}
