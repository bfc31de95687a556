import type { ReactNode } from 'react'
import { Notice } from '@/components/ui/notice'
import { LINK_MINUTES } from '@/lib/auth/sign-in-link'
import { own } from '@/lib/common/json'
import type { Refusal } from '@/lib/services/sign-in'

type Words = [title: string, advice: string]

const REFUSALS: Record<Refusal, Words> = {
  'bad-link': [
    "That link doesn't work",
    `It is incomplete, older than ${LINK_MINUTES} minutes, or from another console.`,
  ],
  unverified: ['Your email address is not verified', 'Verify it with your sign-in provider, then try again.'],
  'not-a-member': [
    'You are not a member of this console',
    'Ask an admin to add your address, or sign in with another account.',
  ],
  'no-grant': [
    'Plumbline needs access to Google Cloud',
    'It acts with your own account here. Sign in again, and allow that access.',
  ],
  'too-many': ['Too many failed attempts', 'Wait a minute, then try again.'],
}

const OTHERWISE: Words = [
  'The sign-in did not finish',
  "It was cancelled, took too long, or the provider failed. Try again; the server's log has the details.",
]

/** The code comes from the URL, so only its meaning is shown, never the code. */
export function RefusalNotice({ code }: { code: string }): ReactNode {
  const [title, advice] = own<Words>(REFUSALS, code) ?? OTHERWISE
  return (
    <Notice tone="danger" title={title}>
      {advice}
    </Notice>
  )
}
