/** Something wrong with, or worth knowing about, the input. The message names the fix. */
export interface Problem {
  message: string
  /** Like `spec.autoscalingPolicy.maxNodes`, `spec.accelerators[0].acceleratorCount` or `name`. */
  path?: string
  resource?: string
  file?: string
  line?: number
}
