import { stringify } from 'yaml'
import type { JsonObject } from '@/lib/common/json'

/** Quotes whatever YAML 1.1 or 1.2 would take for something other than text, such as `ON`, `04:00` and `0o7`. */
export function manifestYaml(manifest: JsonObject): string {
  return stringify(manifest, { compat: 'yaml-1.1', aliasDuplicateObjects: false, lineWidth: 0 })
}
