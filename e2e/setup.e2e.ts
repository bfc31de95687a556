import { readFileSync } from 'node:fs'
import { parse } from 'yaml'
import { routes } from '@/lib/common/routes'
import { ComputeProject } from '@/test/support/compute'
import { TestEmulator } from '@/test/support/emulator'
import { expect, test } from './support'
import { expectAccessible, expectNoOverflow, PHONE } from './support/pages'

test('the set-up page leads from no permission to ready, with the roles that it writes', async ({
  page,
  ownServer,
  viewport,
}) => {
  test.slow()
  const cloud = await TestEmulator.start()
  const compute = new ComputeProject(cloud)
  const project = compute.id
  await compute.addGroup(1)
  const arranged = (await cloud.writes()).length
  await cloud.arrange({ kind: 'only-permissions', permissions: [] })
  const apiOff = await cloud.arrange({ kind: 'api-disabled', service: 'osconfig.googleapis.com', project })
  const env = { PLUMBLINE_GOOGLE_ENDPOINT: cloud.url, PLUMBLINE_GOOGLE_ACCESS_TOKEN: 'a-token-for-the-emulator' }
  const server = await ownServer({ args: ['--live'], env })

  const verdict = (title: string) => page.getByRole('status').getByText(title, { exact: true })
  const checkAgain = page.getByRole('button', { name: 'Check again' })
  const commands = page.getByRole('group', { name: 'commands for the role' })
  async function grantTheRole(): Promise<void> {
    const downloading = page.waitForEvent('download')
    await page.getByRole('link', { name: /^Download/ }).click()
    const download = await downloading
    await expect(commands).toContainText(`--project=${project} --file=${download.suggestedFilename()}`)
    await expect(commands).toContainText('--member=user:plumbline@example.com')
    const { includedPermissions: permissions } = parse(readFileSync(await download.path(), 'utf8'))
    await cloud.arrange({ kind: 'only-permissions', permissions, project })
  }

  await page.goto(server.link)
  await page.getByRole('button', { name: /^Sign in/ }).click()
  await expect(verdict('No project is in view')).toBeVisible()
  await expect(page).toHaveURL(server.url + routes.setup())
  await expect(page.getByRole('region', { name: 'Account' })).toContainText('plumbline@example.com')

  await page.getByLabel('Project id').fill(project)
  await page.keyboard.press('Enter')
  await expect(verdict(`Something is missing in ${project}`)).toBeVisible()
  await expectAccessible(page)
  await page.setViewportSize(PHONE)
  await expectNoOverflow(page)
  await page.setViewportSize(viewport!)

  // With one API still off, the console opens on what can be read, and leads back.
  await grantTheRole()
  await checkAgain.click()
  await expect(page.getByRole('link', { name: 'Open the console' })).toBeVisible()
  await page.goto(server.url)
  await expect(page.getByRole('link', { name: '2 resources' })).toBeVisible()
  await page.getByRole('link', { name: 'Finish the set-up' }).click()
  await expect(page.getByRole('group', { name: `fix for OS Config in ${project}` })).toContainText(
    /^gcloud services enable osconfig\.googleapis\.com/,
  )
  await cloud.call('DELETE', `/emulator/v1/faults/${apiOff.id}`)
  await checkAgain.click()
  await expect(verdict('Ready to read')).toBeVisible()

  await page.getByRole('radio', { name: /^Changing/ }).check()
  await page.reload()
  await grantTheRole()
  await checkAgain.click()
  await expect(verdict('Ready to read and to change')).toBeVisible()
  await page.getByRole('link', { name: 'Open the console' }).click()
  await expect(page.getByRole('link', { name: '2 resources' })).toBeVisible()
  await expect(page.getByText(/API is off|set-up is incomplete/)).toHaveCount(0)
  await expect(page.getByRole('navigation', { name: 'Main' }).getByRole('link', { name: 'Set-up' })).toBeVisible()
  expect(await cloud.writes()).toHaveLength(arranged)
  await server.program.stop()
  await cloud.close()
})
