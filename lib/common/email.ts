/** ASCII only: other letters can turn into ASCII ones in lower case, and so into someone else's address. */
const EMAIL = /^[\w.!#$%&'*+=?^`{|}~-]{1,64}@([a-zA-Z\d-]{1,63}\.){1,8}[a-zA-Z\d-]{2,63}$/

/** The one spelling of an address, if it is one. */
export function canonicalEmail(text: unknown): string | undefined {
  return typeof text === 'string' && EMAIL.test(text.trim()) ? text.trim().toLowerCase() : undefined
}

export function domainOf(email: string): string {
  return email.slice(email.lastIndexOf('@') + 1)
}
