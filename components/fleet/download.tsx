'use client'

import { ChevronDown, Download } from 'lucide-react'
import type { ReactNode } from 'react'
import { withQuery } from '@/lib/common/routes'
import { useAction } from '../hooks/use-action'
import { Button } from '../ui/button'
import { FailureDialog } from '../ui/failure-dialog'
import { Menu, MenuItem, MenuSeparator } from '../ui/menu'
import { saveFile } from './save-file'

const FORMATS = { yaml: 'YAML', json: 'JSON', terraform: 'Terraform' }

export function DownloadButton({ path, children }: { path: string; children: ReactNode }): ReactNode {
  const { run, pending, failure, reset } = useAction()
  return (
    <>
      <Button pending={pending} onClick={() => run(() => saveFile(path))}>
        {!pending && <Download />}
        {children}
      </Button>
      <FailureDialog title="Nothing was downloaded" failure={failure} onClose={reset} />
    </>
  )
}

interface ExportMenuProps {
  of: { project?: string; kind?: string; id?: string }
  /** Where the list in view is as CSV. */
  csvPath?: string
}

export function ExportMenu({ of, csvPath }: ExportMenuProps): ReactNode {
  const { run, pending, failure, reset } = useAction()
  const trigger = (
    <Button pending={pending}>
      {!pending && <Download />}
      Export
      <ChevronDown className="size-3.5 text-muted" />
    </Button>
  )
  return (
    <>
      <Menu trigger={trigger}>
        {csvPath && (
          <>
            <MenuItem onSelect={() => run(() => saveFile(csvPath))}>These results as CSV</MenuItem>
            <MenuSeparator />
          </>
        )}
        {Object.entries(FORMATS).map(([format, label]) => (
          <MenuItem key={format} onSelect={() => run(() => saveFile(withQuery('/export', { ...of, format })))}>
            {csvPath ? `All as ${label}` : label}
          </MenuItem>
        ))}
      </Menu>
      <FailureDialog title="Nothing was exported" failure={failure} onClose={reset} />
    </>
  )
}
