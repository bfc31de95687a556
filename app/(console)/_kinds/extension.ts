import type { ReactNode } from 'react'
import type { LiveResource } from '@/lib/resources/model/kind'

export interface ResourceProps {
  resource: LiveResource
}

type ServerComponent = (props: ResourceProps) => ReactNode | Promise<ReactNode>

/** What a kind adds to a resource's page. Its form controls and forecast drawing are in `components/kinds`. */
export interface KindPages {
  /** Buttons before Edit, such as a `PlanButton` or `PlanDialog`. */
  HeaderActions?: ServerComponent
  /** Shown above the settings. They may read the cloud: the rest of the page doesn't wait for them. */
  Panels?: ServerComponent
  /** The fields that those panels show in full, and the settings therefore leave out. */
  inPanels?: string[]
}
