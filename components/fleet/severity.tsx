import { Info, OctagonAlert, TriangleAlert, type LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Severity } from '@/lib/common/finding'
import { TONE_TEXT, type Tone } from '../ui/tone'

const LOOKS: Record<Severity, [LucideIcon, Tone]> = {
  high: [OctagonAlert, 'danger'],
  medium: [TriangleAlert, 'warn'],
  low: [Info, 'neutral'],
}

export function SeverityIcon({ severity }: { severity: Severity }): ReactNode {
  const [Icon, tone] = LOOKS[severity]
  return <Icon role="img" aria-hidden={false} aria-label={`Severity ${severity}`} className={TONE_TEXT[tone]} />
}
