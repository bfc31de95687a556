import { createApi } from '@/lib/api'
import { getRuntime } from '@/lib/runtime'

export const dynamic = 'force-dynamic'

const api = createApi()

async function handle(request: Request): Promise<Response> {
  return api(request, await getRuntime())
}

export { handle as DELETE, handle as GET, handle as OPTIONS, handle as PATCH, handle as POST, handle as PUT }
