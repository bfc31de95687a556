#!/usr/bin/env node
// CommonJS, like the file that it loads, so that a `plumbline plan` never starts Node's loader of modules.
const { existsSync } = require('node:fs')
const { join } = require('node:path')

const program = join(__dirname, '../dist/main.cjs')

if (existsSync(program)) {
  require(program)
} else {
  console.error('Plumbline has not been built. Run `npm run build` in its folder first.')
  process.exitCode = 1
}
