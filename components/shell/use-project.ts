import { usePathname, useSearchParams } from 'next/navigation'
import { useState } from 'react'

const IN_PATH = /^(?:\/edit|\/delete|\/clone)?\/projects\/([^/]+)/
/** A plan or run may span projects, so its page keeps the choice that was made before. */
const KEEPS_CHOICE = /^\/(plans|runs)\//

/** The chosen project, from the URL. Unset: all projects. */
export function useProject(): string | undefined {
  const pathname = usePathname()
  const inQuery = useSearchParams().get('project') || undefined
  const [last, setLast] = useState<string>()
  const inPath = IN_PATH.exec(pathname)?.[1]?.replaceAll('%3A', ':')
  // A clone's path names the original, and its query where the copy goes.
  const inUrl = pathname.startsWith('/clone/') ? (inQuery ?? inPath) : (inPath ?? inQuery)
  const project = inUrl ?? (KEEPS_CHOICE.test(pathname) ? last : undefined)
  if (project !== last) setLast(project)
  return project
}
