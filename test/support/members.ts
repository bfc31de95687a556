import type { Actor, Role } from '@/lib/common/actor'
import type { TestConsole } from './console'

/** A member with access to every project, as an actor for the services. */
export async function addMember(app: TestConsole, role: Role, name: string = role): Promise<Actor> {
  const email = `${name}@example.com`
  await app.api('PUT', `/members/${email}`, { role })
  return { email, role }
}
