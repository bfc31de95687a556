import type { Page } from '@playwright/test'
import { routes } from '@/lib/common/routes'
import { expect, test } from './support'

const region = (page: Page, name: string) => page.getByRole('region', { name, exact: true })

async function find(page: Page, words: string, option: RegExp): Promise<void> {
  await page.getByRole('button', { name: 'Search' }).click()
  await expect(page.getByRole('dialog')).toBeVisible()
  await page.keyboard.type(words)
  await page.getByRole('option', { name: option }).click()
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(words)
}

test('search finds a VM and a disk, whose pages name their schedules, patches and hosts', async ({ page }) => {
  await page.goto(routes.activity({ project: 'acme-prod' }))
  await find(page, 'sql-1', /^sql-1 VM · acme-prod/)
  await expect(region(page, 'Schedules and policies').getByRole('listitem')).toHaveText([
    /database-backups.*on disk sql-1 and disk sql-1-data/,
  ])
  await expect(region(page, 'Patch deployments')).toContainText('windows-monthly')
  await expect(region(page, 'Hosts')).toContainText('licensed-sql')
  await expect(region(page, 'In the hosts report').getByRole('row', { name: /licensed-sql/ })).toHaveCount(1)

  await find(page, 'sql-1-data', /^sql-1-data Disk · acme-prod/)
  await expect(region(page, 'Schedules and policies')).toContainText('database-backups')
  await expect(region(page, 'Patch deployments')).toContainText(/windows-monthly.*on VM sql-1/)
  await expect(region(page, 'Hosts')).toContainText('licensed-sql')
})

test("a report's totals lead to the rows that they count, and the old list of disks to its report", async ({
  page,
}) => {
  await page.goto('/disks?project=acme-prod')
  await expect(page).toHaveURL(routes.report('backups', { project: 'acme-prod' }))
  const overdue = region(page, 'Disks by status').getByRole('link', { name: /^Overdue/ })
  await expect(overdue).toHaveText(/^Overdue\s*1\s*2,000 GB$/)
  await overdue.click()
  await expect(page.getByRole('table', { name: 'Backups' }).locator('tbody tr')).toHaveText([/sql-2-data/])

  await page.goto(routes.report('hosts', { project: 'acme-prod', group: 'licensed-sql' }))
  await expect(region(page, 'Servers by state').getByRole('link', { name: /^In use/ })).toHaveText(
    /^In use\s*3\s*144 cores$/,
  )
})
