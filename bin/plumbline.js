#!/usr/bin/env node
import { existsSync } from 'node:fs'

const program = new URL('../dist/main.js', import.meta.url)

if (existsSync(program)) {
  await import(program)
} else {
  console.error('Plumbline has not been built. Run `npm run build` in its folder first.')
  process.exitCode = 1
}
