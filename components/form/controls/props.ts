import type { Json, JsonObject } from '@/lib/common/json'
import type { Field } from '@/lib/resources/model/field'
import type { Place } from '@/lib/resources/model/ref'

/** A problem or warning, with its path from the root of `spec`, like `accelerators[0].acceleratorCount`. */
export interface Issue {
  severity: 'problem' | 'warning'
  path: string
  message: string
}

/** What every control knows of the form around it. */
export interface FormScope {
  kind: string
  mode: 'create' | 'edit'
  /** As typed so far: any part may be empty or wrong. */
  place: Place
  /** The whole spec as the form shows it. */
  spec: JsonObject
  /** The resource's spec when the form opened; empty on create. */
  live: JsonObject
  /** Edits any path of the spec. `undefined` empties it. Several calls in a row add up. */
  set(path: string, value: Json | undefined): void
}

export interface ControlProps {
  field: Field
  /** `undefined`: not set. It may be anything that was typed or came in the URL. */
  value: Json | undefined
  onChange(value: Json | undefined): void
  /** Where the value is in the spec, with the index of each row around it. */
  path: string
  /** Those at or below `path`. The form shows them under the control. */
  issues: readonly Issue[]
  form: FormScope
}
