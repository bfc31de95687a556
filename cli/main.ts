import { inspect } from 'node:util'
import { AppError, isAppError } from '@/lib/common/errors'
import { formatFailure } from './output/problems'
import { printJson } from './output/terminal'
import { createProgram } from './program'

// A reader such as `head` may leave early. That is no failure, and an apply must still end with its own exit code.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error
})
// The log may go to a file on a full disk. Unheard, the failed write would end the server.
process.stderr.on('error', () => undefined)

let wantsJson = false

function fail(error: unknown): void {
  const failure = isAppError(error) ? error : new AppError('internal', inspect(error))
  const { code, message, problems } = failure
  if (wantsJson) printJson({ error: { code, message }, problems })
  // A failed `serve` may have left things listening, so exit outright, once both pipes have taken their text.
  process.stdout.write('', () => process.stderr.write(formatFailure(failure), () => process.exit(1)))
}

// Node would exit with 0 if a command waited for something that can't come any more.
const failUnfinished = (): void => fail(new AppError('internal', 'The command stopped before its end.'))
process.once('beforeExit', failUnfinished)

void createProgram()
  .hook('preAction', (_program, command) => void (wantsJson = command.opts().json === true))
  .parseAsync()
  .catch(fail)
  .finally(() => process.off('beforeExit', failUnfinished))
