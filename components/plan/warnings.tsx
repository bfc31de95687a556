import type { ReactNode } from 'react'
import { groupBy } from '@/lib/common/group-by'
import type { Problem } from '@/lib/common/problem'
import { counted, listed } from '@/lib/common/words'
import { lastSegment } from '@/lib/resources/model/ref'
import { ProblemList } from '../ui/failure'
import { Notice } from '../ui/notice'

/** The same words about several resources are said once. Those from files keep their own lines. */
function merged(warnings: readonly Problem[]): Problem[] {
  return groupBy(warnings, ({ message, file, line }) => JSON.stringify([message, file, line])).map((same) => {
    const [first] = same
    const names = [...new Set(same.flatMap(({ resource }) => resource ?? []))].map(lastSegment)
    if (names.length > 1) return { ...first, resource: listed(names), path: undefined }
    const isNamed = first.message.split(/[^\w-]+/).includes(names[0] ?? '')
    return isNamed ? { ...first, resource: undefined } : first
  })
}

/** `ofOne`: the plan has one resource, which needn't be named. */
export function Warnings({ warnings, ofOne }: { warnings: readonly Problem[]; ofOne: boolean }): ReactNode {
  const shown = merged(ofOne ? warnings.map(({ message, file, line }) => ({ message, file, line })) : warnings)
  return (
    shown.length > 0 && (
      <Notice tone="warn" title={counted(shown.length, 'warning')}>
        <ProblemList problems={shown} />
      </Notice>
    )
  )
}
