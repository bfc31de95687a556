import { describe, expect, test } from 'vitest'
import { deriveShapes } from '@/scripts/google-shapes'
import { makeRef } from './model/ref'
import shapes from './model/shapes.generated.json'
import { KINDS, refFromId } from './registry'

test('the shapes are those of the installed googleapis (npm run generate)', () => {
  expect(shapes).toMatchObject(deriveShapes(KINDS.map((kind) => kind.googleType)))
})

describe.each(KINDS)('$name', (kind) => {
  test('its id reads back', () => {
    const ref = makeRef(kind, { project: 'example.com:app', location: 'us-central1-a', parent: 'outer' }, 'inner')
    expect(refFromId(ref.id)).toEqual(ref)
  })

  test('each field is declared once, in a section, with a call that exists', () => {
    const paths = kind.fields.map((field) => field.path)
    expect(paths).toEqual([...new Set(paths)])
    for (const { path, section, change } of kind.fields) {
      if (section) expect(Object.keys(kind.sections), path).toContain(section)
      if (typeof change === 'object' && change.by === 'call')
        expect(Object.keys(kind.updates), path).toContain(change.call)
    }
  })
})
