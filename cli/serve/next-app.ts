import { fileURLToPath } from 'node:url'
import type { App } from './front-door'

/** Loads the built pages and routes. Next runs `instrumentation.ts` on the way, which starts the runtime. */
export async function loadApp(ownUrl: string): Promise<App> {
  // All of the CLI's bundles are directly in `dist`.
  const dir = fileURLToPath(new URL('..', import.meta.url))
  process.chdir(dir)
  // The last is where Next reaches this server itself; `next start` sets it likewise.
  Object.assign(process.env, { NODE_ENV: 'production', NEXT_TELEMETRY_DISABLED: '1', __NEXT_PRIVATE_ORIGIN: ownUrl })
  const { default: next } = await import('next')
  const app = next({ dir, dev: false, quiet: true, hostname: 'localhost', port: Number(new URL(ownUrl).port || 80) })
  await app.prepare()
  return app.getRequestHandler()
}
