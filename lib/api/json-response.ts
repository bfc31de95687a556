/** A response whose JSON a server can send as it is. Reading a body's stream takes longer than most answers do. */
export class JsonResponse extends Response {
  constructor(
    readonly content: string | Uint8Array<ArrayBuffer>,
    status?: number,
  ) {
    super(content, { status, headers: { 'content-type': 'application/json' } })
  }
}
