import { useState, useTransition } from 'react'
import type { Failure, Outcome } from '@/lib/common/outcome'

const UNREACHABLE: Failure = {
  code: 'unavailable',
  message: 'The server did not answer. Check that it is running and try again; if it was upgraded, reload the page.',
}

/** Awaits a server action, which throws only when it can't be reached. */
export function reaching<Value>(action: Promise<Outcome<Value>>): Promise<Outcome<Value>> {
  return action.catch(() => ({ failure: UNREACHABLE }))
}

export interface ActionState {
  /** Stays true until a navigation that `onSuccess` starts has ended. */
  pending: boolean
  failure: Failure | undefined
  run<Value>(action: () => Promise<Outcome<Value>>, onSuccess?: (value: Value) => void): void
  reset(): void
}

export function useAction(): ActionState {
  const [pending, startTransition] = useTransition()
  const [failure, setFailure] = useState<Failure>()
  return {
    pending,
    failure,
    reset: () => setFailure(undefined),
    run: (action, onSuccess) =>
      startTransition(async () => {
        const outcome = await reaching(action())
        setFailure(outcome.failure)
        if (!outcome.failure) startTransition(() => onSuccess?.(outcome.value))
      }),
  }
}
