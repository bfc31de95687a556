import { relative } from 'node:path'
import { build } from 'esbuild'
import nextConfig from '../../next.config.js'
import { ROOT } from './shell.js'

/** Bundled CommonJS packages still call `require` for Node's own modules. */
const REQUIRE =
  "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);"

const FOR_NODE = { absWorkingDir: ROOT, bundle: true, platform: 'node', target: 'node20', logLevel: 'warning' }

/** esbuild's options for modules and the worker beside them. Splitting lets each load only its own code. */
export function modulesBundle(entryPoints, outdir) {
  return {
    ...FOR_NODE,
    entryPoints: { ...entryPoints, worker: 'lib/workers/worker.ts' },
    outdir,
    splitting: true,
    format: 'esm',
    external: ['next', 'react', 'react-dom', ...nextConfig.serverExternalPackages],
    banner: { js: REQUIRE },
  }
}

/**
 * The program's start and `plan` make one CommonJS file, which Node loads sooner than modules. Whatever else they
 * import on demand is a module beside it, with copies of its own of what they share.
 */
export async function bundleCli(outdir) {
  const onDemand = {}
  const leaveOutOnDemand = ({ onResolve, resolve }) =>
    onResolve({ filter: /^(\.|@\/)/ }, async ({ path, kind, resolveDir }) => {
      if (kind !== 'dynamic-import' || path === './commands/plan') return undefined
      const source = relative(ROOT, (await resolve(path, { kind: 'import-statement', resolveDir })).path)
      const name = source.replace(/\W+/g, '-')
      onDemand[name] = source
      return { path: `./${name}.js`, external: true }
    })
  await build({
    ...FOR_NODE,
    entryPoints: ['cli/main.ts'],
    outdir,
    outExtension: { '.js': '.cjs' },
    plugins: [{ name: 'on-demand', setup: leaveOutOnDemand }],
  })
  await build(modulesBundle(onDemand, outdir))
}
