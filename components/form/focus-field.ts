/** Moves to the input of the first of these anchors that the form has. */
export function focusField(...anchors: (string | undefined)[]): void {
  const holder = anchors.map((key) => key && document.querySelector(`[data-anchor="${CSS.escape(key)}"]`)).find(Boolean)
  if (!holder) return
  const target =
    holder.querySelector<HTMLElement>('input, select, textarea, [role=switch]') ?? holder.querySelector('button')
  target?.focus({ preventScroll: true })
  holder.scrollIntoView({ block: 'nearest' })
}
