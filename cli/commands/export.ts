import { requestText } from '../client/api'
import { printableLines } from '../output/terminal'
import { withKind } from './kind-spelling'

export interface ExportFlags {
  project?: string
  kind?: string
  format: string
}

export async function exportResources({ project, kind, format }: ExportFlags): Promise<void> {
  const text = await withKind(kind, (spelt) =>
    requestText('GET', '/export', { query: { project, kind: spelt, format } }),
  )
  // A file gets the server's exact text.
  process.stdout.write(process.stdout.isTTY ? printableLines(text, '') : text)
}
