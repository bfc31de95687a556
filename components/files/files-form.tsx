'use client'

import clsx from 'clsx'
import { FilePlus, FolderOpen } from 'lucide-react'
import { useRef, useState, type DragEvent, type ReactNode } from 'react'
import { messageOf } from '@/lib/common/errors'
import { guessType } from '@/lib/common/input-files'
import type { PlanDefaults } from '@/lib/common/plan'
import type { MissingVariable } from '@/lib/common/problem'
import { listed } from '@/lib/common/words'
import { Picker, ProjectPicker } from '../form/controls/picker'
import { PreviewPane } from '../plan/preview-pane'
import { usePreview } from '../plan/use-preview'
import { Button } from '../ui/button'
import { FormField } from '../ui/form-field'
import { Notice } from '../ui/notice'
import { Panel } from '../ui/panel'
import { FileEditor } from './file-editor'
import { FileList } from './file-list'
import { FileProblems, Variables } from './file-problems'
import { chosenFiles, droppedFiles, readPicked, type GivenFile, type Picked } from './read-dropped'

const EXAMPLE = `Paste YAML, JSON or Terraform here, or drop files or a folder.

kind: NodeGroup
project: my-project
location: us-central1-a
name: hosts
spec:
  size: 3`

function Chooser({
  folder,
  onPick,
  children,
}: {
  folder?: boolean
  onPick(picked: Picked[]): void
  children: string
}): ReactNode {
  const input = useRef<HTMLInputElement>(null)
  return (
    <>
      <Button size="sm" onClick={() => input.current?.click()}>
        {folder ? <FolderOpen className="size-3.5" /> : <FilePlus className="size-3.5" />}
        {children}
      </Button>
      <input
        ref={input}
        type="file"
        hidden
        multiple
        {...(folder && { webkitdirectory: '' })}
        onChange={({ target }) => {
          onPick(chosenFiles(target.files))
          // Or choosing the same files again, once they are edited, would go unnoticed.
          target.value = ''
        }}
      />
    </>
  )
}

function Defaults({
  defaults,
  onChange,
}: {
  defaults: Required<PlanDefaults>
  onChange(defaults: Required<PlanDefaults>): void
}): ReactNode {
  const input = (key: keyof PlanDefaults): { value: string; onChange(text: string): void } => ({
    value: defaults[key],
    onChange: (text) => onChange({ ...defaults, [key]: text }),
  })
  const place = { project: defaults.project }
  return (
    <Panel title="Defaults" description="For resources whose files don't say where they are.">
      <div className="grid gap-4 sm:grid-cols-3">
        <FormField label="Project">
          <ProjectPicker {...input('project')} />
        </FormField>
        <FormField label="Region">
          <Picker {...input('region')} kind="NodeTemplate" path="/location" place={place} />
        </FormField>
        <FormField label="Zone">
          <Picker {...input('zone')} kind="NodeGroup" path="/location" place={place} />
        </FormField>
      </div>
    </Panel>
  )
}

const filledIn = (entries: Iterable<[string, string]>): Record<string, string> =>
  Object.fromEntries([...entries].filter(([, value]) => value !== ''))

/** Files that are pasted, chosen or dropped, with a preview that follows them. */
export function FilesForm({ project = '' }: { project?: string }): ReactNode {
  const [given, setGiven] = useState<GivenFile[]>([])
  const [pasted, setPasted] = useState('')
  const [notes, setNotes] = useState<string[]>([])
  const [shown, setShown] = useState<{ name?: string; target?: { line: number } }>({})
  const [defaults, setDefaults] = useState({ project, region: '', zone: '' })
  const [values, setValues] = useState<ReadonlyMap<string, string>>(new Map())
  const [asked, setAsked] = useState<MissingVariable[]>([])
  const [isDragging, setDragging] = useState(false)

  const paste = { name: `pasted${guessType(pasted)}`, content: pasted, isUsed: true }
  const files = given.length > 0 ? given : [paste]
  const open = files.find(({ name }) => name === shown.name) ?? files[0] ?? paste
  const used = files
    .filter(({ isUsed, content }) => isUsed && content.trim() !== '')
    .map(({ name, content }) => ({ name, content }))
  const preview = usePreview({ files: used, defaults: filledIn(Object.entries(defaults)), variables: filledIn(values) })
  const all = preview.failure?.problems ?? []
  const [missing, problems] = [all.flatMap(({ variable }) => variable ?? []), all.filter(({ variable }) => !variable)]
  // Once answered, a variable is no longer among the problems, and its input must stay.
  const unasked = missing.find(({ name }) => !asked.some((known) => known.name === name))
  if (unasked) setAsked([...asked, unasked])

  async function add(picking: Picked[] | Promise<Picked[]>): Promise<void> {
    try {
      const read = await readPicked(await picking)
      const earlier = files.filter(
        ({ name, content }) => content !== '' && !read.files.some((file) => file.name === name),
      )
      if (read.files.length > 0) {
        setGiven([...earlier, ...read.files])
        setPasted('')
      }
      setNotes(read.notes)
    } catch (error) {
      setNotes([messageOf(error)])
    }
  }

  function drag(event: DragEvent): void {
    if (!event.dataTransfer.types.includes('Files')) return
    event.preventDefault()
    setDragging(event.type === 'dragover')
    if (event.type === 'drop') void add(droppedFiles(event.dataTransfer))
  }

  const names = listed([...new Set(missing.map(({ name }) => name))])
  const obstacles = (
    <>
      {missing.length > 0 && (
        <Notice tone="accent" title="A value is needed">
          Fill in {names} under Variables.
        </Notice>
      )}
      {problems.length > 0 && (
        <FileProblems problems={problems} onShow={(name, line) => setShown({ name, target: { line } })} />
      )}
    </>
  )
  const instead =
    used.length === 0
      ? {
          content: (
            <p className="text-muted">What your files would change shows here. Nothing is sent until you apply it.</p>
          ),
          reason: 'Paste or drop a file first.',
        }
      : all.length > 0
        ? { content: obstacles, reason: 'Fix the problems first.' }
        : undefined
  const choosers = (
    <>
      <Chooser onPick={(picked) => void add(picked)}>Choose files</Chooser>
      <Chooser folder onPick={(picked) => void add(picked)}>
        Choose a folder
      </Chooser>
    </>
  )
  return (
    <div
      onDragOver={drag}
      onDragLeave={drag}
      onDrop={drag}
      className="grid items-start gap-5 xl:grid-cols-[minmax(0,7fr)_minmax(0,6fr)]"
    >
      <div className="flex min-w-0 flex-col gap-4">
        {notes.length > 0 && (
          <Notice tone="warn" role="status">
            {notes.join(' ')}
          </Notice>
        )}
        <Panel
          title="Files"
          actions={choosers}
          flush
          className={clsx('overflow-hidden', isDragging && 'outline-2 outline-accent outline-dashed')}
        >
          {given.length > 0 && (
            <FileList
              files={given}
              shown={open.name}
              problems={problems}
              onShow={(name) => setShown({ name })}
              onChange={setGiven}
            />
          )}
          <FileEditor
            label={given.length > 0 ? `Contents of ${open.name}` : 'Pasted text'}
            content={open.content}
            placeholder={EXAMPLE}
            marked={problems.flatMap(({ file, line }) => (file === open.name && line) || [])}
            target={shown.target}
            onChange={(content) =>
              given.length > 0
                ? setGiven(given.map((file) => (file === open ? { ...file, content } : file)))
                : setPasted(content)
            }
          />
        </Panel>
        {asked.length > 0 && (
          <Variables
            variables={asked}
            values={values}
            onChange={(name, value) => setValues(new Map(values).set(name, value))}
          />
        )}
        <Defaults defaults={defaults} onChange={setDefaults} />
      </div>
      <div className="flex min-w-0 flex-col gap-4 xl:sticky xl:top-4 xl:max-h-[calc(100dvh-2rem)]">
        <PreviewPane preview={preview} instead={instead} className="min-h-0" />
        <Notice title="Only what the files name is changed">
          Removing a block or a manifest deletes nothing, and a setting that is left out is left alone. In Terraform, so
          is one that is null or empty. To delete, write <code className="font-mono text-xs">absent: true</code> in a
          manifest.
        </Notice>
      </div>
    </div>
  )
}
