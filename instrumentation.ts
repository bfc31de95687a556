/** Next calls this once, before it answers any request. */
export async function register(): Promise<void> {
  if (process.env.NEXT_RUNTIME === 'nodejs') {
    const { startSharedRuntime } = await import('@/lib/runtime/start')
    startSharedRuntime()
  }
}
