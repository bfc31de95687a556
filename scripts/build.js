import { ensureBuilt } from './support/build.js'

await ensureBuilt()
