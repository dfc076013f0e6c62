$schema: https://json-schema.org/draft/2020-12/schema
description: The training of the detector of players. config/detector.yaml explains the keys.
type: object
additionalProperties: false
required: [downloads, stills, training]
properties:
  downloads: {type: string}
  stills:
    type: object
    minProperties: 1
    propertyNames: {pattern: '^[\w-]+$'}
    additionalProperties:
      type: object
      additionalProperties: false
      required: [ball, least_people, share, held_out]
      properties:
        ball: {type: integer}
        least_people: {type: integer, minimum: 0}
        share: {type: number, exclusiveMinimum: 0}
        held_out: {type: array, items: {type: string, minLength: 1}}
  training:
    type: object
    additionalProperties: false
    required: [widths, depths, steps, batch, filter_rate, other_rate, weight_decay, seed]
    properties:
      widths: {type: array, items: {type: integer, minimum: 1, maximum: 1024}, minItems: 4, maxItems: 4}
      depths: {type: array, items: {type: integer, minimum: 0, maximum: 16}, minItems: 3, maxItems: 3}
      steps: {type: integer, minimum: 1}
      batch: {type: integer, minimum: 1, maximum: 1024}
      filter_rate: {type: number, exclusiveMinimum: 0}
      other_rate: {type: number, exclusiveMinimum: 0}
      weight_decay: {type: number, minimum: 0}
      seed: {type: integer, minimum: 0}
