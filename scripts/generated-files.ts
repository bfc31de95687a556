import { KINDS } from '@/lib/resources/registry'
import { fieldReference } from './field-reference'
import { manifestSchema } from './manifest-schema'

/** The committed files that follow from the kinds' declarations, by path. */
export function generatedFiles(): Record<string, string> {
  return {
    'docs/manifest.schema.json': `${JSON.stringify(manifestSchema())}\n`,
    ...Object.fromEntries(KINDS.map((kind) => [`docs/fields/${kind.slug}.md`, fieldReference(kind)])),
  }
}
