/** A UUID or a long hash, in lower case. PostgreSQL reads the pattern too. */
export const GENERATED_ID = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{32,}/g

/** Such a word is not looked for in generated ids: `db` is in one of nine. */
export function occursByChance(word: string): boolean {
  return /^[0-9a-f-]{1,5}$/i.test(word)
}

export function wordsOf(q: string): string[] {
  return q.toLowerCase().split(/\s+/).filter(Boolean)
}

/** Both are in lower case. */
export function containsWord(text: string, word: string): boolean {
  return text.includes(word) && (!occursByChance(word) || text.replace(GENERATED_ID, ' ').includes(word))
}

export function containsWords(text: string, words: readonly string[]): boolean {
  return words.every((word) => containsWord(text, word))
}
