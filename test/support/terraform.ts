import { expect } from 'vitest'
import type { JsonObject } from '@/lib/common/json'
import { readTerraform, type TerraformInput, type TerraformResult } from '@/lib/terraform'

export const DEFAULTS = { project: 'acme-test', region: 'us-central1', zone: 'us-central1-a' }

/** One `main.tf`, or files by name. */
export type Files = string | Record<string, string>

export function filesOf(files: Files): { name: string; content: string }[] {
  return Object.entries(typeof files === 'string' ? { 'main.tf': files } : files).map(([name, content]) => ({
    name,
    content,
  }))
}

export function read(files: Files, rest: Partial<TerraformInput> = {}): Promise<TerraformResult> {
  return readTerraform({ files: filesOf(files), defaults: DEFAULTS, engineVersions: async () => undefined, ...rest })
}

/** The manifests of files that must have no problem. */
export async function manifestsOf(files: Files, rest?: Partial<TerraformInput>): Promise<JsonObject[]> {
  const { manifests, problems } = await read(files, rest)
  expect(problems).toEqual([])
  return manifests.map(({ manifest }) => manifest)
}
