import { join } from 'node:path'
import type { Emulator } from '@/emulator'
import { linkSecretOf } from '@/lib/auth/sign-in-link'
import { completeSettings, readSettings, usesBuiltInEmulator, type GivenSettings } from '@/lib/settings'
import { lockFolder } from '@/lib/settings/folder-lock'
import { handOver } from '@/lib/settings/handover'
import { announceLocalServer } from '@/lib/settings/local-server'
import { stopOnSignal } from '../shutdown'
import { banner, localUrl } from './banner'
import { FrontDoor } from './front-door'
import { loadApp } from './next-app'
import { withApi } from './with-api'

export interface ServeOptions {
  port: number
  host: string
  live?: boolean
  operationMs?: number
}

export async function serve(options: ServeOptions): Promise<void> {
  const given = readSettings(process.env, options)
  // A replica keeps nothing in the folder that another could damage.
  const isReplica = given.databaseUrl !== undefined && !usesBuiltInEmulator(given)
  if (!isReplica) lockFolder(given.dataDir)

  const door = new FrontDoor(given)
  const url = localUrl(given.host, await door.listen(options.port))
  const emulator = usesBuiltInEmulator(given) ? await startBuiltInEmulator(given, options) : undefined
  const settings = completeSettings(given, emulator?.url)
  const starting = handOver(settings)
  stopOnSignal(async () => {
    const lastRequests = door.close()
    await (await starting).runtime.stop(lastRequests)
    await emulator?.close()
  })

  const [pages, { runtime, api }] = await Promise.all([loadApp(url), starting])
  try {
    const { dataDir, localToken: token, publicUrl } = settings
    process.once('exit', announceLocalServer(dataDir, { url, token, publicUrl, linkSecret: linkSecretOf(settings) }))
  } catch (error) {
    if (!isReplica) throw error
    runtime.log.warn(
      { err: error },
      'The data folder is not writable, so the CLI here needs PLUMBLINE_URL and PLUMBLINE_TOKEN',
    )
  }
  door.open(withApi(pages, api))
  process.stdout.write(banner(settings, url))
}

async function startBuiltInEmulator({ targetDir }: GivenSettings, { operationMs }: ServeOptions): Promise<Emulator> {
  const { startEmulator } = await import('@/emulator')
  return startEmulator({ port: 0, demo: true, operationMs, stateFile: join(targetDir, 'cloud.jsonl') })
}
