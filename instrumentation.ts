import { handover } from '@/lib/settings/handover'

/** Next calls this once, before it answers any request. */
export async function register(): Promise<void> {
  if (process.env.NEXT_RUNTIME === 'nodejs') {
    const { startRuntime } = await import('@/lib/runtime/start')
    const { createApi } = await import('@/lib/api')
    handover().start({ startRuntime, api: createApi() })
  }
}
