'use client'

import { useRouter } from 'next/navigation'
import type { ReactNode } from 'react'
import { toWire, type Outcome } from '@/lib/common/outcome'
import type { PlanRequest } from '@/lib/common/plan'
import { routes } from '@/lib/common/routes'
import { useAction } from '../hooks/use-action'
import { useConsole } from '../shell/console-context'
import { Button, type ButtonProps } from '../ui/button'
import { FailureDialog } from '../ui/failure-dialog'

type PlanSource =
  | { request: PlanRequest; makePlan?: undefined }
  /** A server action that answers with the id of a new plan. */
  | { request?: undefined; makePlan(): Promise<Outcome<string>> }

/** A button that makes a plan and opens its page. It changes nothing by itself. */
export function PlanButton(props: PlanSource & ButtonProps & { onPlanned?(): void }): ReactNode {
  const { request, makePlan, onPlanned, disabledReason, ...button } = props
  const { actions, readOnlyReason } = useConsole()
  const router = useRouter()
  const { run, pending, failure, reset } = useAction()
  const make = (): Promise<Outcome<string>> => (request ? actions.plan(toWire(request)) : makePlan())
  function show(id: string): void {
    onPlanned?.()
    router.push(routes.plan(id))
  }
  return (
    <>
      <Button
        {...button}
        pending={pending}
        disabledReason={readOnlyReason ?? disabledReason}
        onClick={() => run(make, show)}
      />
      <FailureDialog title="No preview could be made" failure={failure} onClose={reset} />
    </>
  )
}
