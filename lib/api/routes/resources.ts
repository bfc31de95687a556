import { z } from 'zod'
import { listResources } from '@/lib/services/resource-list'
import { getResource, listProjects, suggest } from '@/lib/services/resources'
import { route } from '../route'
import { fieldChange, flag, pageOf, paging, problem, resource } from '../schemas'

export const resourceRoutes = [
  route({
    method: 'GET',
    path: '/resources',
    name: 'listResources',
    summary: 'List resources.',
    query: z.object({
      project: z.string().optional(),
      kind: z.string().optional(),
      q: z.string().optional().describe('Text to search for.'),
      refresh: flag.optional().describe('Read the cloud first, in place of answering from the cache.'),
      ...paging,
    }),
    answer: pageOf(resource.extend({ drift: z.array(fieldChange) })).extend({ warnings: z.array(problem) }),
    refusals: ['google_error'],
    handle: ({ runtime, actor, query }) => listResources(runtime, actor, query),
  }),
  route({
    method: 'GET',
    path: '/resources/:id{.+}',
    name: 'getResource',
    summary: 'Read one resource from the cloud. The slashes in its id may be left as they are.',
    answer: resource.extend({ raw: z.looseObject({}).describe("Google's own answer.") }),
    refusals: ['google_error'],
    handle: async ({ runtime, actor, params }) => {
      const { ref, ...live } = await getResource(runtime, actor, params.id)
      return { ...ref, ...live }
    },
  }),
  route({
    method: 'GET',
    path: '/projects',
    name: 'listProjects',
    summary: 'List the projects that you can see.',
    answer: z.looseObject({ items: z.array(z.looseObject({ id: z.string(), name: z.string() })) }),
    refusals: ['google_error'],
    handle: async ({ runtime, actor }) => ({ items: await listProjects(runtime, actor) }),
  }),
  route({
    method: 'GET',
    path: '/suggestions',
    name: 'suggest',
    summary: 'List the values that the cloud offers for a field.',
    query: z.object({
      kind: z.string(),
      path: z.string().describe("A field's path, or `/location` or `/parent`."),
      project: z.string(),
      location: z.string().optional(),
      parent: z.string().optional(),
    }),
    answer: z.looseObject({ items: z.array(z.looseObject({ value: z.string() })) }),
    refusals: ['google_error'],
    handle: async ({ runtime, actor, query: { kind, path, ...place } }) => ({
      items: await suggest(runtime, actor, { kind, path, place }),
    }),
  }),
]
