/** `serve` puts each request's path and query in this header, because Next doesn't tell a layout where it is. */
export const REQUEST_PATH_HEADER = 'x-plumbline-path'

/** `serve` puts the sender's address in this one. */
export const CLIENT_ADDRESS_HEADER = 'x-plumbline-client'

/** A place to return to after sign-in. Anything that could lead to another site gives the home page. */
export function localPath(path: unknown): string {
  if (typeof path !== 'string' || !/^\/(?![/\\])[!-~]*$/.test(path)) return '/'
  // `/.//host` turns into `//host` once its dots are resolved.
  return new URL(path, 'http://localhost').pathname.startsWith('//') ? '/' : path
}
