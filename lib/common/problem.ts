/** Something wrong with, or worth knowing about, the input. The message names the fix. */
export interface Problem {
  message: string
  /** Like `spec.autoscalingPolicy.maxNodes`, `spec.accelerators[0].acceleratorCount` or `name`. */
  path?: string
  resource?: string
  file?: string
  line?: number
  /** A value that would settle it, to be given among the request's `variables`. */
  variable?: MissingVariable
}

/** A Terraform variable, or a reference that the files don't settle, such as `module.naming.prefix`. */
export interface MissingVariable {
  name: string
  /** As Terraform writes it, like `list(string)`. */
  type?: string
  description?: string
  sensitive?: boolean
}
