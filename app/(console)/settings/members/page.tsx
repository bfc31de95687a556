import { Users } from 'lucide-react'
import type { Metadata } from 'next'
import type { ReactNode } from 'react'
import { attempt } from '@/app/_lib/attempt'
import { requireSession } from '@/app/_lib/session'
import { Badge } from '@/components/ui/badge'
import { RemoveButton } from '@/components/ui/dialog-button'
import { EmptyState } from '@/components/ui/empty-state'
import { Notice } from '@/components/ui/notice'
import { Page, PageHeader } from '@/components/ui/page'
import { Card } from '@/components/ui/panel'
import { Table, Td, Th, Tr } from '@/components/ui/table'
import { RelativeTime } from '@/components/ui/time'
import { domainOf } from '@/lib/common/email'
import { listed } from '@/lib/common/words'
import { listMembers, type Member } from '@/lib/services/members'
import type { TeamSettings } from '@/lib/settings/types'
import { FailedPage } from '../../_lib/failed-page'
import { removeMemberAction } from './actions'
import { MemberDialog } from './member-dialog'

export const metadata: Metadata = { title: 'Members' }

export default async function MembersPage(): Promise<ReactNode> {
  const { runtime, actor } = await requireSession()
  const { value: members, failure } = await attempt(listMembers(runtime, actor))
  if (failure) return <FailedPage title="Members" failure={failure} />
  const head = (
    <>
      <Th>Member</Th>
      <Th>Role</Th>
      <Th>Projects</Th>
      <Th>Last sign-in</Th>
      <Th>
        <span className="sr-only">Actions</span>
      </Th>
    </>
  )
  return (
    <Page narrow>
      <PageHeader
        title="Members"
        description="Who may use this console, and for what. A change counts at once."
        actions={<MemberDialog taken={members.map(({ email }) => email)} />}
      />
      <SignInNotice team={runtime.settings.team} />
      <Card>
        {members.length === 0 ? (
          <EmptyState icon={<Users />} title="No members yet">
            Add a person, or an address for a pipeline that will use an API token.
          </EmptyState>
        ) : (
          <Table label="Members" head={head}>
            {members.map((member) => (
              <MemberRow key={member.email} member={member} isViewer={member.email === actor.email} />
            ))}
          </Table>
        )}
      </Card>
    </Page>
  )
}

function SignInNotice({ team: { oidc, allowedDomains, domainRole } }: { team: TeamSettings }): ReactNode {
  if (!oidc) {
    return (
      <Notice>
        No sign-in provider is set, so people that you add can only use API tokens. To let them sign in, set{' '}
        <code>PLUMBLINE_OIDC_CLIENT_ID</code> and <code>PLUMBLINE_OIDC_CLIENT_SECRET</code>.
      </Notice>
    )
  }
  if (allowedDomains.length === 0) return null
  return (
    <Notice>
      Anyone with a verified address at {listed(allowedDomains, 'or')} joins as {domainRole} by signing in, unless they
      have been removed.
    </Notice>
  )
}

function MemberRow({ member, isViewer }: { member: Member; isViewer: boolean }): ReactNode {
  const { email, role, projects, source, signedInAt } = member
  return (
    <Tr>
      <Td>
        <div className="flex flex-wrap items-center gap-x-2">
          <span className="font-medium">{email}</span>
          {isViewer && <Badge tone="accent">You</Badge>}
          {source === 'domain' && <Badge>Through {domainOf(email)}</Badge>}
        </div>
      </Td>
      <Td className="capitalize">{role}</Td>
      <Td>
        {projects?.length ? (
          listed(projects, 'and', 3)
        ) : (
          <span className="text-muted">{projects ? 'None' : 'All'}</span>
        )}
      </Td>
      <Td className="text-muted">{signedInAt ? <RelativeTime at={signedInAt} /> : 'Never'}</Td>
      <Td>
        <div className="flex justify-end gap-1">
          <MemberDialog member={member} />
          <RemoveButton
            title={`Remove ${email}?`}
            description="Their sessions end at once, and their tokens are revoked, with any that they made for others. Runs that they scheduled will not start."
            remove={removeMemberAction.bind(null, email)}
          />
        </div>
      </Td>
    </Tr>
  )
}
