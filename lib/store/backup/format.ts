import { z } from 'zod'

// A backup is gzipped text: a header in JSON, then a line `TABLE <tab> ROW` for each row, then the number of rows.

export const header = z.object({
  format: z.literal('plumbline-backup'),
  targetKey: z.string(),
  createdAt: z.string(),
  /** The hashes of the migrations that made its schema. */
  migrations: z.array(z.string()),
})

export type Header = z.infer<typeof header>

export interface BackupSummary extends Header {
  rows: number
}

export function trailer(rows: number): string {
  return JSON.stringify({ rows })
}
