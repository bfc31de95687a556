import type { KindComponents } from '../extension'
import { ProjectMapControl } from './project-map-control'

export const nodeGroupComponents: KindComponents = { controls: { 'project-map': ProjectMapControl } }
