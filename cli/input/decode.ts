import { AppError } from '@/lib/common/errors'

/** UTF-8, or UTF-16 with a byte order mark, which is what Windows PowerShell writes. */
export function decodeFile(name: string, bytes: Buffer): string {
  const mark = bytes.subarray(0, 2).toString('hex')
  const encoding = mark === 'fffe' ? 'utf-16le' : mark === 'feff' ? 'utf-16be' : 'utf-8'
  const text = tryDecode(encoding, bytes)
  if (text === undefined || text.includes('\0')) {
    throw new AppError(
      'invalid',
      `${name} is not text in UTF-8, or in UTF-16 with a byte order mark. Save it as UTF-8.`,
    )
  }
  return text
}

function tryDecode(encoding: string, bytes: Buffer): string | undefined {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes)
  } catch {
    return undefined
  }
}
