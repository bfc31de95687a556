import { AppError } from '@/lib/common/errors'

/** The system's reason for not listening, with the way out. */
export function explainListenFailure(error: unknown, host: string, port: number): unknown {
  switch ((error as NodeJS.ErrnoException).code) {
    case 'EADDRINUSE':
      return new AppError('conflict', `Port ${port} is taken. Stop what is using it, or choose another with --port.`)
    case 'EACCES':
      return new AppError('forbidden', `You may not listen on port ${port}. Choose one above 1023 with --port.`)
    case 'EADDRNOTAVAIL':
    case 'ENOTFOUND':
    case 'EAI_AGAIN':
      return new AppError('invalid', `${host} is not an address of this machine. Choose another with --host.`)
    default:
      return error
  }
}
