import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { writePrivateFile } from './data-folder'

/** How the CLI reaches the console that runs on a data folder. */
export interface LocalServer {
  url: string
  token: string
  pid: number
  publicUrl?: string
  /** Signs sign-in links. */
  linkSecret: string
}

function fileIn(dataDir: string): string {
  return join(dataDir, 'server.json')
}

/** Returns the way to take the announcement back. */
export function announceLocalServer(dataDir: string, server: Omit<LocalServer, 'pid'>): () => void {
  writePrivateFile(fileIn(dataDir), JSON.stringify({ ...server, pid: process.pid }))
  return () => {
    if (findLocalServer(dataDir)?.pid === process.pid) rmSync(fileIn(dataDir))
  }
}

export function findLocalServer(dataDir: string): LocalServer | undefined {
  try {
    return JSON.parse(readFileSync(fileIn(dataDir), 'utf8')) as LocalServer
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined
    throw error
  }
}
