import { usePathname, useSearchParams } from 'next/navigation'
import { useState } from 'react'

const IN_PATH = /^(?:\/edit|\/delete)?\/projects\/([^/]+)/
/** A plan or run may span projects, so its page keeps the choice that was made before. */
const KEEPS_CHOICE = /^\/(plans|runs)\//

/** The chosen project, from the URL. Unset: all projects. */
export function useProject(): string | undefined {
  const pathname = usePathname()
  const inQuery = useSearchParams().get('project') || undefined
  const [last, setLast] = useState<string>()
  const inUrl = IN_PATH.exec(pathname)?.[1]?.replaceAll('%3A', ':') ?? inQuery
  const project = inUrl ?? (KEEPS_CHOICE.test(pathname) ? last : undefined)
  if (project !== last) setLast(project)
  return project
}
