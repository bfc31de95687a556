/** Text that a browser saves as a file. */
export function download(text: string, name: string, type: string): Response {
  const headers = {
    'content-type': `${type}; charset=utf-8`,
    'content-disposition': `attachment; filename="${name.replace(/[^\w.-]+/g, '-')}"`,
  }
  return new Response(text, { headers })
}
