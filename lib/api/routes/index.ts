import type { Route } from '../route'
import { diagnosisRoutes } from './diagnosis'
import { patchJobRoutes } from './patch-jobs'
import { operatingRoutes } from './operating'
import { planRoutes } from './plans'
import { resourceRoutes } from './resources'
import { runRoutes } from './runs'

/** The one table behind both the router and the OpenAPI document. */
export const ROUTES: readonly Route[] = [
  ...planRoutes,
  ...runRoutes,
  ...resourceRoutes,
  ...diagnosisRoutes,
  ...operatingRoutes,
  ...patchJobRoutes,
]
