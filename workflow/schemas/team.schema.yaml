$schema: https://json-schema.org/draft/2020-12/schema
description: The timing of everybody in view, decoding included.
type: object
additionalProperties: false
required: [trackers, clips, frames, threads]
properties:
  trackers: {type: array, items: {type: string}, minItems: 1}
  clips: {type: integer, minimum: 1}
  frames: {type: integer, minimum: 2, maximum: 100, description: Every run of the player protocol has 100.}
  threads: {type: integer, minimum: 1}
