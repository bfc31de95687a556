// Written by `npm run db:generate`.
import v1 from './v1'

export const MIGRATIONS: readonly string[] = [v1]
