import Link from 'next/link'
import type { ReactNode } from 'react'
import { Page, PageHeader } from '@/components/ui/page'
import { routes } from '@/lib/common/routes'
import { KINDS } from '@/lib/resources/registry'
import { param, type SearchParams } from '../_lib/search-params'
import { requireSession } from '../_lib/session'
import { RecentRuns } from './_lib/recent-runs'
import { kindIcon } from './_shell/navigation'

export default async function HomePage({ searchParams }: { searchParams: Promise<SearchParams> }): Promise<ReactNode> {
  await requireSession()
  const project = param(await searchParams, 'project')
  return (
    <Page>
      <PageHeader title="Home" description="Fill in a form, read what will happen, apply it, and see it verified." />
      <div className="grid gap-3 sm:grid-cols-2 xl:grid-cols-3">
        {KINDS.map((kind) => (
          <Link
            key={kind.name}
            href={routes.list(kind, { project })}
            className="rounded-lg border bg-surface p-4 hover:border-line-strong"
          >
            <span className="mb-1 flex items-center gap-2 font-semibold">
              {kindIcon(kind)}
              {kind.plural}
            </span>
            <span className="text-muted">{kind.about}</span>
          </Link>
        ))}
      </div>
      <RecentRuns project={project} />
    </Page>
  )
}
