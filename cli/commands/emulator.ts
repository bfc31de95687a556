import { join } from 'node:path'
import { startEmulator } from '@/emulator'
import { dataFolder } from '@/lib/settings/data-folder'
import { lockFolder } from '@/lib/settings/folder-lock'
import { explainListenFailure } from '../listen-failure'
import { stopOnSignal } from '../shutdown'

export interface EmulatorFlags {
  port: number
  empty?: boolean
  operationMs?: number
}

export async function emulator({ port, empty, operationMs }: EmulatorFlags): Promise<void> {
  const folder = empty ? undefined : join(dataFolder(process.env), 'standalone-emulator')
  if (folder) lockFolder(folder)
  const stateFile = folder && join(folder, 'cloud.jsonl')
  const running = await startEmulator({ port, demo: !empty, operationMs, stateFile }).catch((error: unknown) => {
    throw explainListenFailure(error, '127.0.0.1', port)
  })
  stopOnSignal(() => running.close())
  process.stdout.write(
    `The emulator is at ${running.url}, ${folder ? `with its demo fleet kept in ${folder}` : 'empty and in memory'}.\n` +
      `To use it: PLUMBLINE_GOOGLE_ENDPOINT=${running.url} plumbline serve\n`,
  )
}
