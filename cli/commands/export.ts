import { requestText } from '../client/api'
import { printableLines } from '../output/terminal'

export interface ExportFlags {
  project?: string
  kind?: string
  format: string
}

export async function exportResources({ project, kind, format }: ExportFlags): Promise<void> {
  const text = await requestText('GET', '/export', { query: { project, kind, format } })
  // A file gets the server's exact text.
  process.stdout.write(process.stdout.isTTY ? printableLines(text, '') : text)
}
