import { createReadStream, lstatSync, readdirSync, realpathSync, statSync, type Stats } from 'node:fs'
import { join, relative, sep } from 'node:path'
import type { Readable } from 'node:stream'
import { AppError, isAppError, messageOf } from '@/lib/common/errors'
import { decodeFile, guessType, isKnownType, isReadUnasked } from '@/lib/common/input-files'
import { MAX_REQUEST_BYTES, MAX_REQUEST_MIB } from '@/lib/common/limits'
import { isDownloaded, isTerraformFile, isWorthSending } from '@/lib/common/repository-paths'

export interface InputFile {
  name: string
  content: string
}

const STANDARD_INPUT = '-'

/** The files at these paths, each once, in the order given. A folder stands for all that is below it. */
export async function readInputFiles(paths: string[], stdin?: Readable): Promise<InputFile[]> {
  const files: InputFile[] = []
  let room = MAX_REQUEST_BYTES
  for (const path of withoutRepeats(paths.flatMap(expand))) {
    const name = path === STANDARD_INPUT ? 'stdin' : displayName(path)
    const bytes = await readUpTo(
      room,
      name,
      path === STANDARD_INPUT ? (stdin ?? process.stdin) : createReadStream(path),
    )
    room -= bytes.length
    const content = decodeFile(bytes)
    const hasOwnName = path !== STANDARD_INPUT && (isKnownType(path) || statSync(path).isFile())
    files.push({ name: hasOwnName ? name : name + guessType(content), content })
  }
  return files
}

export function readsStandardInput(paths: string[] = []): boolean {
  return paths.includes(STANDARD_INPUT)
}

function expand(path: string): string[] {
  if (path === STANDARD_INPUT || !inspect(path).isDirectory()) return [path]
  const found = filesBelow(path)
  if (found.length === 0) throw new AppError('invalid', `${path} has no .yaml, .yml, .json or .tf files.`)
  return found
}

function filesBelow(top: string): string[] {
  const visited = new Set<string>()
  // Links come last, so that a folder goes by its own name where it can.
  const starts = [top]
  function walk(folder: string): string[] {
    // A link may lead back up.
    if (visited.has(realpathSync(folder))) return []
    visited.add(realpathSync(folder))
    return attempt(folder, () => readdirSync(folder))
      .sort()
      .flatMap((name) => {
        const path = join(folder, name)
        // Of Terraform's downloads, only those that are called are read, later.
        if (!isWorthSending(name) || isDownloaded(name)) return []
        if (!isFolder(path)) return isReadUnasked(name) ? [path] : []
        if (!lstatSync(path).isSymbolicLink()) return walk(path)
        starts.push(path)
        return []
      })
  }
  const found: string[][] = []
  for (const start of starts) {
    // Under a link's name, modules that nothing calls would pass for roots. Those that are called are read later.
    const isLibrary = relative(realpathSync(top), realpathSync(start)).split(sep).includes('modules')
    found.push(walk(start).filter((path) => !(isLibrary && isTerraformFile(path))))
  }
  return found.flat()
}

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory()
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'ELOOP'].includes((error as NodeJS.ErrnoException).code ?? '')) return false
    throw unreadable(path, error)
  }
}

/** Keeps a file's last mention, because of several files of variables the last one wins. */
function withoutRepeats(paths: string[]): string[] {
  const names = paths.map((path) => (path === STANDARD_INPUT ? '' : displayName(path)))
  const last = new Map(names.map((name, index) => [name, index]))
  return paths.filter((_path, index) => last.get(names[index] ?? '') === index)
}

/** One spelling for every file, so that Terraform files of one folder are seen to belong together. */
export function displayName(path: string): string {
  const fromHere = relative('.', path)
  return (fromHere.split(sep)[0] === '..' ? join(process.cwd(), fromHere) : fromHere).replaceAll(sep, '/')
}

async function readUpTo(room: number, name: string, stream: Readable): Promise<Buffer> {
  const chunks: Buffer[] = []
  let size = 0
  try {
    for await (const chunk of stream as AsyncIterable<Buffer>) {
      size += chunk.length
      if (size > room) {
        throw new AppError(
          'too_large',
          `With ${name} the files pass the limit of ${MAX_REQUEST_MIB} MiB. Plan them in parts.`,
        )
      }
      chunks.push(chunk)
    }
  } catch (error) {
    throw unreadable(name, error)
  }
  return Buffer.concat(chunks)
}

function inspect(path: string): Stats {
  return attempt(path, () => statSync(path))
}

export function attempt<Result>(path: string, read: () => Result): Result {
  try {
    return read()
  } catch (error) {
    throw unreadable(path, error)
  }
}

function unreadable(path: string, error: unknown): AppError {
  if (isAppError(error)) return error
  const isMissing = (error as NodeJS.ErrnoException).code === 'ENOENT'
  return new AppError(
    'invalid',
    isMissing ? `There is no file or folder ${path}.` : `${path} can't be read: ${messageOf(error)}`,
  )
}
