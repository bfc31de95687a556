import { closeSync, openSync } from 'node:fs'
import { join } from 'node:path'
import { tryLock } from 'fs-native-extensions'
import { AppError } from '@/lib/common/errors'
import { makePrivateFolder } from './data-folder'

/** Takes a folder for this process alone, and returns the way to let go. The system lets go if the process dies. */
export function lockFolder(folder: string): () => void {
  makePrivateFolder(folder)
  const file = openSync(join(folder, 'lock'), 'a', 0o600)
  if (tryLock(file)) return () => closeSync(file)
  closeSync(file)
  throw new AppError(
    'conflict',
    `Another Plumbline is using ${folder}. Stop it first, or set PLUMBLINE_DATA_DIR to another folder.`,
  )
}
