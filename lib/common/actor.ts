export const ROLES = ['viewer', 'operator', 'approver', 'admin'] as const
export type Role = (typeof ROLES)[number]

/** Who is asking. Every service function takes one and checks it. */
export interface Actor {
  email: string
  role: Role
  /** Unset: every project. */
  projects?: string[]
  /** Who issued the token in use, when that was someone other than its member. */
  issuedBy?: string
}
