import { z } from 'zod'
import { stringMap } from '../core/body'

const NAME = '[a-z](?:[-a-z0-9]{0,61}[a-z0-9])?'

export const resourceName = z.string().regex(new RegExp(`^${NAME}$`), `Must be a match of regex '(?:${NAME})'`)

/** An output-only field: accepted in a request, and dropped. */
export const ignored = z
  .unknown()
  .transform(() => undefined)
  .optional()

export const commonFields = {
  name: resourceName,
  description: z.string().max(2048).optional(),
  kind: ignored,
  id: ignored,
  creationTimestamp: ignored,
  selfLink: ignored,
  status: ignored,
}

/** Google leaves empty lists and maps out of its answers. */
export function unlessEmpty<Value extends object>(value: Value | undefined): Value | undefined {
  return value && Object.keys(value).length > 0 ? value : undefined
}

export const labels = stringMap
  .superRefine((map, context) => {
    const refuse = (message: string): void => context.addIssue({ code: 'custom', message })
    if (Object.keys(map).length > 64) refuse('A resource can have at most 64 labels.')
    for (const [key, value] of Object.entries(map)) {
      if (!/^[\p{Ll}\p{Lo}][\p{Ll}\p{Lo}\p{N}_-]{0,62}$/u.test(key))
        refuse(`Label key '${key}' violates format constraints.`)
      if (!/^[\p{Ll}\p{Lo}\p{N}_-]{0,63}$/u.test(value)) refuse(`Label value '${value}' violates format constraints.`)
    }
  })
  .transform(unlessEmpty)

/** Fields that Google knows and the emulator gives no meaning: they are kept as sent. */
export function keptAsSent<const Name extends string>(...names: Name[]): Record<Name, z.ZodOptional<z.ZodUnknown>> {
  return Object.fromEntries(names.map((name) => [name, z.unknown().optional()])) as ReturnType<typeof keptAsSent<Name>>
}

const PACIFIC = new Intl.DateTimeFormat('en-US', { timeZone: 'America/Los_Angeles', timeZoneName: 'short' })

/** Compute writes times with a Pacific offset. */
export function timestamp(ms: number): string {
  const hours = PACIFIC.format(ms).endsWith('PDT') ? 7 : 8
  return new Date(ms - hours * 3_600_000).toISOString().replace('Z', `-0${hours}:00`)
}
