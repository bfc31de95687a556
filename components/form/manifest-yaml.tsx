import type { ReactNode } from 'react'
import { stringify } from 'yaml'
import type { JsonObject } from '@/lib/common/json'
import { CodeBlock } from '../ui/code-block'

export default function ManifestYaml({ manifest }: { manifest: JsonObject }): ReactNode {
  // YAML 1.1 quotes ON, OFF and 04:00, which some readers would take for flags and numbers.
  return <CodeBlock code={stringify(manifest, { version: '1.1', aliasDuplicateObjects: false })} label="manifest" />
}
