import { FilePlus, FolderOpen } from 'lucide-react'
import { useRef, type ReactNode } from 'react'
import { Button } from '../ui/button'
import { chosenFiles, type Picked } from './read-dropped'

export function FileChooser({ folder, onPick }: { folder?: boolean; onPick(picked: Picked[]): void }): ReactNode {
  const input = useRef<HTMLInputElement>(null)
  return (
    <>
      <Button size="sm" onClick={() => input.current?.click()}>
        {folder ? <FolderOpen className="size-3.5" /> : <FilePlus className="size-3.5" />}
        {folder ? 'Choose a folder' : 'Choose files'}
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
