import { readFileSync, writeFileSync } from 'node:fs'

const FILE = new URL('../../lib/terraform/eval/expression-cases.txt', import.meta.url)
const ARROW = '  ⇒  '

/** One line of the table: an HCL expression, with ⏎ for a newline, and OpenTofu's answer as JSON or `error`. */
export interface ExpressionCase {
  expression: string
  expected: string
}

export function readCases(): ExpressionCase[] {
  const lines = readFileSync(FILE, 'utf8').trimEnd().split('\n')
  return lines.map((line) => {
    const [expression = '', expected = ''] = line.split(ARROW)
    return { expression: expression.replaceAll('⏎', '\n'), expected }
  })
}

export function writeCases(cases: ExpressionCase[]): void {
  writeFileSync(
    FILE,
    cases.map(({ expression, expected }) => `${expression.replaceAll('\n', '⏎')}${ARROW}${expected}\n`).join(''),
  )
}
