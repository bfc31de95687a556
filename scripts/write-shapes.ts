import { writeFileSync } from 'node:fs'
import { KINDS } from '@/lib/resources/registry'
import { deriveShapes } from './google-shapes'

const shapes = deriveShapes(KINDS.map((kind) => kind.googleType))
writeFileSync('lib/resources/model/shapes.generated.json', `${JSON.stringify(shapes, null, 1)}\n`)
