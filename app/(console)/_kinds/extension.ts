import type { ReactNode } from 'react'
import type { JsonObject } from '@/lib/common/json'
import type { LiveResource } from '@/lib/resources/model/kind'
import type { Ref } from '@/lib/resources/model/ref'

export interface ResourceProps {
  resource: LiveResource
}

type ServerComponent = (props: ResourceProps) => ReactNode | Promise<ReactNode>

/** What a kind adds to its pages. Its form controls and forecast drawing are in `components/kinds`. */
export interface KindPages {
  /** Further columns of its list. */
  columns?: { label: string; cell(item: Ref & { spec: JsonObject }): ReactNode }[]
  /** Buttons before Edit, such as a `PlanButton` or `PlanDialog`. */
  HeaderActions?: ServerComponent
  /** Shown above the settings. They may read the cloud: the rest of the page doesn't wait for them. */
  Panels?: ServerComponent
}
