import { isAppError } from '@/lib/common/errors'

/** Lets `node-groups` and `resourcePolicies` name kinds too. A word that names none is refused as it was typed. */
export async function withKind<Answer>(
  typed: string | undefined,
  ask: (kind: string | undefined) => Promise<Answer>,
): Promise<Answer> {
  const kind = typed?.replace(/[-_]/g, '').replace(/ies$/i, 'y').replace(/s$/i, '')
  try {
    return await ask(kind || typed)
  } catch (error) {
    if (isAppError(error) && error.problems?.some(({ path }) => path === 'kind')) return ask(typed)
    throw error
  }
}
