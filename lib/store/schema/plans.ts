import { index, pgTable } from 'drizzle-orm/pg-core'
import { bytes, instant, userText } from '../columns'

export const plans = pgTable(
  'plans',
  {
    id: userText('id').primaryKey(),
    createdAt: instant('created_at').notNull(),
    author: userText('author').notNull(),
    /** The whole plan as gzipped JSON. */
    body: bytes('body').notNull(),
    /** Unset once it has been applied or someone relies on it. */
    expiresAt: instant('expires_at'),
  },
  (table) => [index('plans_by_expiry').on(table.expiresAt)],
)
