import picocolors from 'picocolors'

export type Colours = ReturnType<typeof picocolors.createColors>

/** Control characters, line separators, and the marks that reorder text. */
const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu

export function colours(stream: { isTTY?: boolean }): Colours {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env
  const wanted = FORCE_COLOR ? FORCE_COLOR !== '0' : stream.isTTY === true && TERM !== 'dumb'
  return picocolors.createColors(wanted && !NO_COLOR)
}

/** Anyone who can edit a description could otherwise move the cursor and paint over a line of the preview. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`)
}

/** Like `printable`, but keeps line breaks, with the later lines indented so that none can pass for the CLI's own. */
export function printableLines(text: string, indent: string): string {
  return text.split(/\r?\n/).map(printable).join(`\n${indent}`)
}

/** The same value to a JSON reader, and harmless in a terminal. */
export function printJson(value: unknown): void {
  process.stdout.write(`${printableLines(JSON.stringify(value, null, 2), '')}\n`)
}

export function table(rows: string[][]): string[] {
  const cells = rows.map((row) => row.map(printable))
  const widths = (cells[0] ?? []).map((_, column) =>
    cells.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
  )
  return cells.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  )
}

export function lines(texts: string[]): string {
  return texts.map((text) => `${text}\n`).join('')
}
