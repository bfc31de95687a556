import { ChevronLeft, ChevronRight } from 'lucide-react'
import type { Metadata } from 'next'
import type { ReactNode } from 'react'
import { ViewerZone, Week } from '@/components/calendar/week'
import { DownloadButton } from '@/components/fleet/download'
import { ButtonLink } from '@/components/ui/button'
import { Page, PageHeader } from '@/components/ui/page'
import { routes, withQuery } from '@/lib/common/routes'
import { DAY, WEEK } from '@/lib/common/time'
import { getCalendar } from '@/lib/services/calendar'
import { attempt } from '../../_lib/attempt'
import { param, type SearchParams } from '../../_lib/search-params'
import { requireSession } from '../../_lib/session'
import { CacheAge, Gaps, PATIENCE, isWhole } from '../_fleet/freshness'
import { FailedPage } from '../_lib/failed-page'

export const metadata: Metadata = { title: 'Calendar' }

/** The week's first day, like `2027-03-01`, and an instant within a day of its start in any time zone. */
function weekAsked(text: string = ''): { date?: string; at: number } {
  const at = /^2\d{3}-\d\d-\d\d$/.test(text) ? Date.parse(text) : NaN
  return Number.isNaN(at) ? { at: Date.now() } : { date: text, at }
}

export default async function CalendarPage({
  searchParams,
}: {
  searchParams: Promise<SearchParams>
}): Promise<ReactNode> {
  const { runtime, actor } = await requireSession()
  const query = await searchParams
  const [project, only] = [param(query, 'project'), param(query, 'only')]
  const { date, at } = weekAsked(param(query, 'from'))
  const range = { from: new Date(at - DAY), to: new Date(at + 8 * DAY) }
  const { value: calendar, failure } = await attempt(getCalendar(runtime, actor, { project, ...range, ...PATIENCE }))
  if (failure) return <FailedPage title="Calendar" failure={failure} />
  const weekAway = (weeks: number): string =>
    routes.calendar({ project, only, from: new Date(at + weeks * WEEK).toISOString().slice(0, 10) })
  return (
    <Page>
      <PageHeader
        title="Calendar"
        description={
          <>
            Everything that is scheduled, in your time zone: <ViewerZone />.
          </>
        }
        actions={
          <DownloadButton path={withQuery('/calendar.ics', { project, from: date && range.from.toISOString() })}>
            A month as iCalendar
          </DownloadButton>
        }
      />
      <Gaps {...calendar} />
      <div className="flex flex-wrap items-center gap-2">
        <ButtonLink size="icon" aria-label="Previous week" href={weekAway(-1)} prefetch={false}>
          <ChevronLeft />
        </ButtonLink>
        <ButtonLink href={routes.calendar({ project, only })}>Today</ButtonLink>
        <ButtonLink size="icon" aria-label="Next week" href={weekAway(1)} prefetch={false}>
          <ChevronRight />
        </ButtonLink>
        <ButtonLink
          variant="ghost"
          className="mr-auto"
          href={routes.calendar({ project, from: date, only: only ? undefined : 'collisions' })}
          prefetch={false}
        >
          {only ? 'Show everything' : 'Show only collisions'}
        </ButtonLink>
        <CacheAge readAt={calendar.readAt} project={project} />
      </div>
      <Week
        from={date}
        emptyDay={
          !isWhole(calendar)
            ? 'Nothing was found, but some may be missing.'
            : only
              ? 'Nothing collides.'
              : 'Nothing is scheduled.'
        }
        entries={calendar.items.filter(({ collisions }) => !only || collisions.length > 0)}
      />
    </Page>
  )
}
