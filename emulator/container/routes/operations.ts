import { notFound } from '../errors'
import { operationView } from '../operation-view'
import { cancelOperation } from '../operations'
import { gkeOf, locationPath, type OperationRecord } from '../state'
import { listed, method, type GkeCall } from './method'

const visible = ({ call }: GkeCall): OperationRecord[] =>
  gkeOf(call.project).operations.filter((operation) => !operation.vanishes)

function named(gke: GkeCall): OperationRecord {
  const { location, project } = gke.site()
  const name = gke.call.params.operation
  const found = visible(gke).find((operation) => operation.name === name && operation.location === location)
  if (!found) throw notFound(`${locationPath(project.id, location)}/operations/${name}`)
  return found
}

export const OPERATION_ROUTES = [
  method({ verb: 'GET', path: '/operations', permission: 'operations.list' }, 'ListOperationsResponse', (gke) => {
    const { items, missingZones } = listed(gke, visible(gke))
    return { operations: items.map((operation) => operationView(gke.call, gke.version, operation)), missingZones }
  }),
  method({ verb: 'GET', path: '/operations/{operation}', permission: 'operations.get' }, 'Operation', (gke) =>
    operationView(gke.call, gke.version, named(gke)),
  ),
  method(
    {
      verb: 'POST',
      path: '/operations/{operation}:cancel',
      permission: 'clusters.update',
      request: 'CancelOperationRequest',
    },
    'Empty',
    (gke) => {
      cancelOperation(gke.call, named(gke))
      return {}
    },
  ),
].flat()
