export type Tone = 'neutral' | 'accent' | 'ok' | 'warn' | 'danger'

export const TONE_TEXT: Record<Tone, string> = {
  neutral: 'text-muted',
  accent: 'text-accent',
  ok: 'text-ok',
  warn: 'text-warn',
  danger: 'text-danger',
}

export const TONE_SOFT: Record<Tone, string> = {
  neutral: 'border-line bg-sunken',
  accent: 'border-accent/20 bg-accent-soft',
  ok: 'border-ok/20 bg-ok-soft',
  warn: 'border-warn/25 bg-warn-soft',
  danger: 'border-danger/25 bg-danger-soft',
}

export const TONE_SOLID: Record<Tone, string> = {
  neutral: 'bg-muted',
  accent: 'bg-accent',
  ok: 'bg-ok',
  warn: 'bg-warn',
  danger: 'bg-danger',
}
