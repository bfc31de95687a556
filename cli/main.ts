import { isAppError } from '@/lib/common/errors'
import { formatFailure } from './output/problems'
import { printJson } from './output/terminal'
import { createProgram } from './program'

// A reader such as `head` may leave early. That is no failure, and an apply must still end with its own exit code.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error
})

let wantsJson = false

try {
  await createProgram()
    .hook('preAction', (_program, command) => void (wantsJson = command.opts().json === true))
    .parseAsync()
} catch (error) {
  if (!isAppError(error)) throw error
  const { code, message, problems } = error
  if (wantsJson) printJson({ error: { code, message }, problems })
  // A failed `serve` may have left things listening, so exit outright, once both pipes have taken their text.
  process.stdout.write('', () => process.stderr.write(formatFailure(error), () => process.exit(1)))
}
