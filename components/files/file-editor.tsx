'use client'

import clsx from 'clsx'
import { useEffect, useRef, type ReactNode } from 'react'

const LINE_HEIGHT = 20

interface FileEditorProps {
  label: string
  content: string
  placeholder?: string
  onChange(content: string): void
  /** The lines that have a problem, counted from 1. */
  marked: readonly number[]
  /** A line to go to. Each new object goes there again. */
  target?: { line: number }
}

/** Plain text with line numbers. */
export function FileEditor({ label, content, placeholder, onChange, marked, target }: FileEditorProps): ReactNode {
  const [box, gutter] = [useRef<HTMLTextAreaElement>(null), useRef<HTMLDivElement>(null)]
  useEffect(() => {
    const text = box.current
    if (!text || !target) return
    const lines = text.value.split('\n')
    const start = lines.slice(0, target.line - 1).reduce((offset, line) => offset + line.length + 1, 0)
    text.focus()
    text.setSelectionRange(start, start + (lines[target.line - 1]?.length ?? 0))
    text.scrollTop = (target.line - 5) * LINE_HEIGHT
  }, [box, target])
  const numbers = content.split('\n').map((_, index) => index + 1)
  const type = 'py-2 font-mono text-xs leading-5'
  return (
    <div className="flex h-96">
      <div
        ref={gutter}
        aria-hidden
        className={clsx(
          type,
          'relative min-w-10 shrink-0 overflow-hidden border-r bg-sunken/60 px-2 pb-8 text-right whitespace-pre text-muted',
        )}
      >
        {[...new Set(marked)].map((line) => (
          <span
            key={line}
            className="absolute inset-x-0 h-5 border-l-2 border-danger bg-danger/15"
            style={{ top: 8 + (line - 1) * LINE_HEIGHT }}
          />
        ))}
        {numbers.join('\n')}
      </div>
      <textarea
        ref={box}
        aria-label={label}
        placeholder={placeholder}
        value={content}
        wrap="off"
        spellCheck={false}
        autoCapitalize="off"
        onChange={({ target: { value } }) => onChange(value)}
        onScroll={({ currentTarget }) => gutter.current?.scrollTo({ top: currentTarget.scrollTop })}
        className={clsx(type, 'min-w-0 flex-1 resize-none rounded-br-lg px-3 -outline-offset-2 placeholder:text-muted')}
      />
    </div>
  )
}
