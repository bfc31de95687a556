import { ComputeProject, ZONE } from '@/test/support/compute'
import { test as base } from './index'

/** `compute` is Google's side of the test's project; `groupId` is the id of the group that its `addGroup` makes. */
export const test = base.extend<{ compute: ComputeProject; groupId: string }>({
  compute: ({ cloud, project }, use) => use(new ComputeProject(cloud, project)),
  groupId: ({ project }, use) => use(`projects/${project}/${ZONE}/nodeGroups/hosts`),
})

export const GROUP = `${ZONE}/nodeGroups/hosts`
