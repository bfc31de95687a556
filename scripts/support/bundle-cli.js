import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { ROOT } from './shell.js'

/** Bundled CommonJS packages still call `require` for Node's own modules. */
const REQUIRE =
  "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);"

/** esbuild's options for the CLI. Splitting lets each command load only its own code. */
export function cliBundle() {
  const { dependencies } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'))
  return {
    absWorkingDir: ROOT,
    entryPoints: ['cli/main.ts'],
    outdir: 'dist',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    external: Object.keys(dependencies),
    banner: { js: REQUIRE },
    logLevel: 'warning',
  }
}
