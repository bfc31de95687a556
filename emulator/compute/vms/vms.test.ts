import { expect, test } from 'vitest'
import { REGION, vmBody, ZONE } from '@/test/support/compute'
import { computeForFile } from '@/test/support/compute-for-file'

const { project } = await computeForFile()

const VM = `${ZONE}/instances/vm`

test('a VM gets its disks and an address, and takes only auto-delete disks with it', async () => {
  await project.call('POST', `${ZONE}/disks`, { name: 'data', sizeGb: 20 })
  const boot = {
    boot: true,
    autoDelete: true,
    initializeParams: { sourceImage: 'projects/windows-cloud/global/images/family/windows-2022' },
  }
  await project.call('POST', `${ZONE}/instances`, { ...vmBody('vm'), disks: [boot, { source: `${ZONE}/disks/data` }] })
  expect(await project.get(VM)).toMatchObject({
    status: 'RUNNING',
    disks: [
      { source: project.link(`${ZONE}/disks/vm`), licenses: [expect.stringContaining('windows-cloud')] },
      { diskSizeGb: '20' },
    ],
    networkInterfaces: [{ subnetwork: project.link(`${REGION}/subnetworks/default`), networkIP: '10.128.0.2' }],
  })
  expect(await project.refusal('DELETE', `${ZONE}/disks/data`)).toMatch(/instances\/vm/)
  await project.call('DELETE', VM)
  const { items } = await project.get(`${ZONE}/disks`)
  expect(items.map(({ name, users }: Record<string, unknown>) => [name, users])).toEqual([['data', undefined]])
})

test.each([
  [{ machineType: `${ZONE}/machineTypes/n2-standard-3` }, /does not exist/],
  [{ machineType: `${ZONE}/machineTypes/n2-custom-6-8192` }, /accepted/],
  [{ disks: [] }, /boot disk/],
  [{ networkInterfaces: [{ network: 'global/networks/gone' }] }, /^notFound/],
  [{ networkInterfaces: [{ subnetwork: 'regions/us-east1/subnetworks/default' }] }, /region of the instance/],
])('inserting a VM with %j', async (fields, outcome) => {
  expect(await project.refusal('POST', `${ZONE}/instances`, { ...vmBody('vm'), ...fields })).toMatch(outcome)
})

test('a VM stops and starts, and takes labels only with their current fingerprint', async () => {
  await project.addVm('vm', { labels: { old: '' } })
  await project.call('POST', `${VM}/stop`)
  const { status, labelFingerprint } = await project.get(VM)
  expect(status).toBe('TERMINATED')
  await project.call('POST', `${VM}/start`)
  await project.call('POST', `${VM}/setLabels`, { labelFingerprint, labels: { env: 'prod' } })
  expect(await project.refusal('POST', `${VM}/setLabels`, { labelFingerprint })).toMatch(/^conditionNotMet/)
  const vm = await project.get(VM)
  expect([vm.status, vm.labels]).toEqual(['RUNNING', { env: 'prod' }])
})

test('a custom network has only the subnetworks made for it, and they may not overlap', async () => {
  await project.call('POST', 'global/networks', { name: 'custom', autoCreateSubnetworks: false })
  const add = (name: string, ipCidrRange: string) =>
    project.refusal('POST', `${REGION}/subnetworks`, { name, ipCidrRange, network: 'global/networks/custom' })
  expect(await add('first', '10.0.0.0/16')).toBe('accepted')
  expect(await add('second', '10.0.8.0/24')).toMatch(/overlaps 10.0.0.0\/16/)
  expect((await project.get('global/networks/custom')).subnetworks).toEqual([
    project.link(`${REGION}/subnetworks/first`),
  ])
  expect(await project.refusal('DELETE', 'global/networks/custom')).toMatch(/subnetworks\/first/)
})

test('the default network can be deleted, and its subnetworks go with it', async () => {
  expect((await project.get('global/networks/default')).subnetworks).toHaveLength(43)
  await project.call('DELETE', 'global/networks/default')
  expect(await project.refusal('GET', `${REGION}/subnetworks/default`)).toMatch(/^notFound/)
})
