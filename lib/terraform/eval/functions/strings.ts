import { HclError } from '../../hcl/error'
import { asInteger, asItems, asString, checkItems, checkLength, joinText, list, type Value } from '../values'
import { fixed, variadic, type Functions, type HclFunction } from './define'

const GRAPHEMES = new Intl.Segmenter('en')
const SEGMENTED_AT_ONCE = 256

/** For work that takes each character in turn, and so makes an element of it. */
export function codePointsOf(text: string): string[] {
  checkItems(text.length)
  return [...text]
}

/** Terraform counts what a reader sees as one character, such as a letter with its accent. */
export function charactersOf(text: string): string[] {
  checkItems(text.length)
  if (/^[\n -~]*$/.test(text)) return text.split('')
  // In pieces, because the segmenter copies its whole input for every segment.
  const characters: string[] = []
  for (let from = 0; from < text.length;) {
    const piece = Array.from(GRAPHEMES.segment(text.slice(from, from + SEGMENTED_AT_ONCE)), ({ segment }) => segment)
    const whole = from + SEGMENTED_AT_ONCE < text.length && piece.length > 2 ? piece.slice(0, -2) : piece
    characters.push(...whole)
    from += whole.join('').length
  }
  return characters
}

function ofText(run: (text: string) => Value): HclFunction {
  return fixed((text) => run(asString(text)))
}

function ofTexts(run: (first: string, second: string) => Value): HclFunction {
  return fixed((first, second) => run(asString(first), asString(second)))
}

function trim(text: string, characters: string): string {
  const [unwanted, points] = [new Set(codePointsOf(characters)), codePointsOf(text)]
  const isKept = (point: string): boolean => !unwanted.has(point)
  return points.slice(Math.max(0, points.findIndex(isKept)), points.findLastIndex(isKept) + 1).join('')
}

function chomp(text: string): string {
  let end = text.length
  while (text[end - 1] === '\n' || text[end - 1] === '\r') end--
  return text.slice(0, end)
}

function substring(text: Value, offset: Value, length: Value): string {
  const characters = charactersOf(asString(text))
  const start = asInteger(offset) < 0 ? Math.max(0, characters.length + asInteger(offset)) : asInteger(offset)
  return characters.slice(start, asInteger(length) < 0 ? undefined : start + asInteger(length)).join('')
}

function indent(width: Value, text: Value): string {
  if (asInteger(width) < 0) throw new HclError('The width cannot be negative.')
  checkLength(asInteger(width))
  return joinText(asString(text).split('\n'), `\n${' '.repeat(asInteger(width))}`)
}

/** One code point at a time, as Go does: "ß" stays "ß". */
function recase(text: string, change: (point: string) => string): string {
  checkItems(text.length)
  return text.replace(/[a-zA-Z]+|[^\0-\x7f]/gu, (part) => (change(part).length === part.length ? change(part) : part))
}

function upper(text: string): string {
  return recase(text, (part) => part.toUpperCase())
}

function title(text: string): string {
  checkItems(text.length)
  return text.replace(/(?<![\p{L}\p{N}_])\p{L}/gu, upper)
}

function segmentsOf(path: string): string[] {
  return path.split('/').filter((segment) => segment !== '')
}

export const STRING_FUNCTIONS: Functions = {
  basename: ofText((path) => segmentsOf(path).at(-1) ?? (path ? '/' : '.')),
  chomp: ofText(chomp),
  dirname: ofText(
    (path) => (path.startsWith('/') ? '/' : '') + segmentsOf(path.slice(0, path.lastIndexOf('/') + 1)).join('/') || '.',
  ),
  endswith: ofTexts((text, suffix) => text.endsWith(suffix)),
  indent: fixed(indent),
  join: variadic(2, ([separator = null, ...lists]) =>
    joinText(lists.flatMap(asItems).map(asString), asString(separator)),
  ),
  lower: ofText((text) => recase(text, (part) => part.toLowerCase())),
  split: ofTexts((separator, text) => list(separator ? text.split(separator) : codePointsOf(text))),
  startswith: ofTexts((text, prefix) => text.startsWith(prefix)),
  strcontains: ofTexts((text, part) => text.includes(part)),
  strrev: ofText((text) => charactersOf(text).reverse().join('')),
  substr: fixed(substring),
  title: ofText(title),
  trim: ofTexts(trim),
  trimprefix: ofTexts((text, prefix) => (text.startsWith(prefix) ? text.slice(prefix.length) : text)),
  trimspace: ofText((text) => text.trim()),
  trimsuffix: ofTexts((text, suffix) => (text.endsWith(suffix) ? text.slice(0, text.length - suffix.length) : text)),
  upper: ofText(upper),
}
