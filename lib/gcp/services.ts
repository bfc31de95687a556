import { google, type GoogleRequest } from '@/lib/common/google'

/** Permissions, and a predefined role that holds them all. */
export interface Grant {
  role: string
  permissions: string[]
}

/** One of Google's APIs, and what the console needs of it. */
export interface GoogleService {
  title: string
  /** A small read, which shows whether the API is on and the credentials work. */
  probe(project: string): GoogleRequest
  read: Grant[]
  change: Grant[]
}

function grant(role: string, service: string, verbsByCollection: Record<string, string>): Grant {
  const permissions = Object.entries(verbsByCollection).flatMap(([collection, verbs]) =>
    verbs.split(' ').map((verb) => `${service}.${collection}.${verb}`),
  )
  return { role: `roles/${role}`, permissions }
}

export const GOOGLE_SERVICES: readonly GoogleService[] = [
  {
    title: 'Resource Manager',
    probe: (project) => google.resourceManager.projects.get({ name: `projects/${project}` }),
    read: [grant('browser', 'resourcemanager', { projects: 'get' })],
    change: [],
  },
  {
    title: 'Compute Engine',
    probe: (project) => google.compute.zones.list({ project, maxResults: 1 }),
    read: [
      grant('compute.viewer', 'compute', {
        nodeGroups: 'get list',
        nodeTemplates: 'get list',
        nodeTypes: 'list',
        resourcePolicies: 'get list',
        instances: 'get list',
        disks: 'get list',
        instanceGroupManagers: 'get list',
        zones: 'list',
        regions: 'get',
        zoneOperations: 'get list',
        regionOperations: 'get list',
      }),
    ],
    change: [
      grant('compute.admin', 'compute', {
        nodeGroups: 'create update delete addNodes deleteNodes setNodeTemplate',
        nodeTemplates: 'create delete',
        resourcePolicies: 'create update delete use',
        instances: 'addResourcePolicies removeResourcePolicies',
        disks: 'addResourcePolicies removeResourcePolicies',
      }),
    ],
  },
  {
    title: 'Kubernetes Engine',
    probe: (project) =>
      google.container.projects.locations.clusters.list({ parent: `projects/${project}/locations/-` }),
    read: [grant('container.clusterViewer', 'container', { clusters: 'get list' })],
    change: [
      grant('container.clusterAdmin', 'container', { clusters: 'create update delete', operations: 'get list' }),
    ],
  },
  {
    title: 'OS Config',
    probe: (project) => google.osconfig.projects.patchDeployments.list({ parent: `projects/${project}`, pageSize: 1 }),
    read: [
      grant('osconfig.patchDeploymentViewer', 'osconfig', { patchDeployments: 'get list' }),
      grant('osconfig.patchJobViewer', 'osconfig', { patchJobs: 'get list' }),
    ],
    change: [
      grant('osconfig.patchDeploymentAdmin', 'osconfig', { patchDeployments: 'create update delete pause resume' }),
      grant('osconfig.patchJobExecutor', 'osconfig', { patchJobs: 'exec' }),
    ],
  },
]
