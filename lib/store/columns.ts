import { customType, timestamp } from 'drizzle-orm/pg-core'

/** Text that may come from a person, also as a value to look up. PostgreSQL refuses NUL, so that becomes U+FFFD. */
export const userText = customType<{ data: string }>({
  dataType: () => 'text',
  toDriver: (value) => value.replaceAll('\0', '\uFFFD'),
})

/** Any JSON value, kept exactly: `jsonb` refuses NUL and reorders keys. Type it with `.$type<…>()`. */
export const jsonText = customType<{ data: unknown; driverData: string }>({
  dataType: () => 'text',
  toDriver: (value) => JSON.stringify(value),
  fromDriver: (text): unknown => JSON.parse(text),
})

export const bytes = customType<{ data: Uint8Array }>({ dataType: () => 'bytea' })

export function instant(name: string): ReturnType<typeof timestamp<string, 'date'>> {
  return timestamp(name, { withTimezone: true, precision: 3, mode: 'date' })
}
