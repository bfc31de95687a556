import { HclError } from './error'
import { parseExpression } from './parse-expression'
import { parseQuoted } from './parse-template'
import { Scanner, type SyntaxSize } from './scanner'
import { literalText, type Body, type Source } from './syntax'

/** 0.11 allows dots in a bare key. */
const BARE_NAME = /[\p{ID_Start}_][\p{ID_Continue}.-]*/uy

/** Parses a file in native syntax, of today or of Terraform 0.11. */
export function parseHcl(text: string, file: string, size: SyntaxSize): Body {
  return parseBody(new Scanner(text, { file, line: 1 }, size))
}

/** 0.11 needs no newline between arguments, and allows a comma there. */
function parseBody(scanner: Scanner, openedAt?: Source): Body {
  const body: Body = { attributes: [], blocks: [] }
  for (scanner.skip(true); openedAt ? !scanner.take('}') : !scanner.done; scanner.skip(true)) {
    if (scanner.done) throw new HclError('This block is never closed: add a }.', openedAt)
    parseItem(scanner, body)
    scanner.take(',')
  }
  return body
}

function parseItem(scanner: Scanner, body: Body): void {
  const at = scanner.here()
  const name = parseName(scanner)
  if (name === undefined) throw scanner.unexpected('an argument or a block')
  if (scanner.take('=')) {
    body.attributes.push({ name, value: parseExpression(scanner), at })
    return
  }
  const labels: string[] = []
  for (let label = parseName(scanner); label !== undefined; label = parseName(scanner)) labels.push(label)
  // 0.11 allows the brace on the next line.
  if (!scanner.take('{') && !scanner.match(/\s*\{/y)) throw scanner.unexpected(labels.length > 0 ? '"{"' : '"=" or "{"')
  body.blocks.push({ type: name, labels, body: scanner.nested(() => parseBody(scanner, at), false), at })
}

function parseName(scanner: Scanner): string | undefined {
  if (!scanner.take('"')) return scanner.match(BARE_NAME)
  const name = literalText(parseQuoted(scanner))
  if (name === undefined) throw new HclError('A name or label cannot hold an interpolation.', scanner.here())
  return name
}
