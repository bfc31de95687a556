import { RE2JS } from 're2js'
import { messageOf } from '@/lib/common/errors'
import { own } from '@/lib/common/json'
import { HclError } from '../../hcl/error'
import type { Budget } from '../budget'
import { asString, joinText, list, mapping, sequence, type Value } from '../values'
import type { Functions, HclFunction } from './define'
import { codePointsOf } from './strings'

const MAX_PATTERN_LENGTH = 2000
const COMPILING_COST = 3

interface Match {
  start: number
  end: number
  /** The whole match, then each group. */
  groups: (string | null)[]
}

interface Search {
  matches: Match[]
  names: Record<string, number>
}

/** RE2, as in Terraform: its syntax is Go's, and no pattern can take exponential time. */
function search(pattern: string, text: string, budget: Budget, most = Infinity): Search {
  if (pattern.length > MAX_PATTERN_LENGTH)
    throw new HclError('This pattern is too long: the limit is 2,000 characters.', undefined, 'limit')
  let expression: RE2JS
  try {
    expression = RE2JS.compile(pattern)
  } catch (error) {
    throw new HclError(`The pattern is not valid: ${messageOf(error)}`)
  }
  const size = expression.programSize()
  budget.spend((size + pattern.length) * COMPILING_COST)
  const matcher = expression.matcher(text)
  const matches: Match[] = []
  for (let from = 0; matches.length < most; from = matcher.end()) {
    // A search may look at all the rest of the text before it settles on a match.
    budget.spend(1 + (size * (text.length - from)) / 64)
    if (!matcher.find()) break
    const [start, end] = [matcher.start(), matcher.end()]
    // Go passes over an empty match right after another match.
    if (start === end && matches.at(-1)?.end === start) continue
    matches.push({
      start,
      end,
      groups: Array.from({ length: expression.groupCount() + 1 }, (_, group) => matcher.group(group)),
    })
  }
  return { matches, names: expression.namedGroups() }
}

function captures({ groups }: Match, names: Search['names']): Value {
  const named = Object.entries(names)
  if (groups.length === 1) return groups[0] ?? null
  if (named.length === 0) return sequence(groups.slice(1))
  if (named.length < groups.length - 1) throw new HclError('A pattern cannot mix named and unnamed groups.')
  return mapping(named.map(([name, group]) => [name, groups[group] ?? null]))
}

function replaceMatches(text: string, { matches, names }: Search, replacement: string, budget: Budget): string {
  const pieces = replacement.split(/(\$\$|\$\{\w+\}|\$\w+)/)
  budget.spend(matches.length * pieces.length)
  const expand = ({ groups }: Match): string[] =>
    pieces.map((piece, index) => {
      if (index % 2 === 0) return piece
      const name = piece.replace(/[${}]/g, '')
      return name ? (groups[/^\d+$/.test(name) ? Number(name) : (own(names, name) ?? -1)] ?? '') : '$'
    })
  const parts = matches.flatMap((match, index) => [
    text.slice(matches[index - 1]?.end ?? 0, match.start),
    ...expand(match),
  ])
  return joinText([...parts, text.slice(matches.at(-1)?.end ?? 0)])
}

function ofTexts(count: number, run: (texts: string[], budget: Budget) => Value): HclFunction {
  return { minArguments: count, maxArguments: count, run: (args, budget) => run(args.map(asString), budget) }
}

export const PATTERN_FUNCTIONS: Functions = {
  regex: ofTexts(2, ([pattern = '', text = ''], budget) => {
    const {
      matches: [match],
      names,
    } = search(pattern, text, budget, 1)
    if (!match) throw new HclError('The pattern does not match.')
    return captures(match, names)
  }),
  regexall: ofTexts(2, ([pattern = '', text = ''], budget) => {
    const { matches, names } = search(pattern, text, budget)
    return list(matches.map((match) => captures(match, names)))
  }),
  replace: ofTexts(3, ([text = '', old = '', replacement = ''], budget) => {
    if (old.length > 1 && old.startsWith('/') && old.endsWith('/')) {
      return replaceMatches(text, search(old.slice(1, -1), text, budget), replacement, budget)
    }
    return joinText(old ? text.split(old) : ['', ...codePointsOf(text), ''], replacement)
  }),
}
