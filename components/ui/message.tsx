import type { ReactNode } from 'react'

/** Set off as a word is, so that backticks in a value that the message quotes stay as they were typed. */
const COMMAND = /(?<=^|[\s(])`([^`]+)`(?=$|[\s.,;:)])/

/** A message from the server, in which a command stands between backticks. */
export function Message({ text }: { text: string }): ReactNode {
  return text.split(COMMAND).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <code key={index} className="rounded bg-ink/7 px-1 text-[0.92em]">
        {part}
      </code>
    ),
  )
}
