import type { ReactNode } from 'react'
import type { JsonObject } from '@/lib/common/json'
import { manifestYaml } from '@/lib/resources/manifest/write-yaml'
import { CodeBlock } from '../ui/code-block'

export default function ManifestYaml({ manifest }: { manifest: JsonObject }): ReactNode {
  return <CodeBlock code={manifestYaml(manifest)} label="manifest" />
}
