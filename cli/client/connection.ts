import { AppError } from '@/lib/common/errors'
import { dataFolder, type Environment } from '@/lib/settings/data-folder'
import { findLocalServer, type LocalServer } from '@/lib/settings/local-server'

export interface Connection {
  url: string
  token: string
}

/** Asked anew for every request, because the local server has a new token after a restart. */
export function findConnection(env: Environment): Connection {
  const url = env.PLUMBLINE_URL?.trim()
  const token = env.PLUMBLINE_TOKEN?.trim()
  if (token && !/^[!-~]+$/.test(token)) throw new AppError('invalid', 'PLUMBLINE_TOKEN must be one word of ASCII.')
  if (!url) {
    const local = requireLocalServer(env)
    return { url: local.url, token: token || local.token }
  }
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    throw new AppError('invalid', 'PLUMBLINE_URL must be an http or https URL, like https://plumbline.example.com.')
  }
  const { origin } = new URL(url)
  if (token) return { url: origin, token }
  // The local token is never sent anywhere else.
  const local = runningLocalServer(env)
  if (local?.url === origin.replace('//localhost:', '//127.0.0.1:')) return local
  throw new AppError('unauthenticated', `Set PLUMBLINE_TOKEN to a token of the console at ${origin}.`)
}

export function requireLocalServer(env: Environment): LocalServer {
  const local = runningLocalServer(env)
  if (local) return local
  throw new AppError(
    'unavailable',
    `No console is running on ${dataFolder(env)}. Start one with \`plumbline serve\`, or set PLUMBLINE_URL and PLUMBLINE_TOKEN.`,
  )
}

/** A killed server leaves its file behind, and something else may have its port by now. */
export function runningLocalServer(env: Environment): LocalServer | undefined {
  const local = findLocalServer(dataFolder(env))
  try {
    return local && process.kill(local.pid, 0) ? local : undefined
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM' ? local : undefined
  }
}
