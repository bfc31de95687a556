import { afterAll, beforeEach } from 'vitest'
import type { EmulatorOptions } from '@/emulator'
import { ComputeProject } from './compute'
import { TestEmulator } from './emulator'

/** Runs an emulator for a test file. `project` is a new one in each test. */
export async function computeForFile(options?: Partial<EmulatorOptions>) {
  const emulator = await TestEmulator.start(options)
  const project = new ComputeProject(emulator)
  beforeEach(() => void (project.id = emulator.newProject()))
  afterAll(() => emulator.close())
  return { emulator, project }
}
