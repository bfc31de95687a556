import { ensureBuilt } from './support/build.js'

await ensureBuilt()
// In this process, so that signals reach the server.
process.argv.splice(2, 0, 'serve')
await import('../bin/plumbline.js')
