description: What the speed report times. Each size is the usual one, and is also run ten times as large.
type: object
additionalProperties: false
required: [trackers, programs, cases, protocols]
$defs:
  size: {type: integer, minimum: 1}
  plain:
    type: object
    additionalProperties: false
    required: [size]
    properties: {size: {$ref: '#/$defs/size'}}
  video:
    type: object
    additionalProperties: false
    required: [size, picture]
    properties:
      size: {type: integer, minimum: 2}
      picture: {type: array, minItems: 2, maxItems: 2, items: {type: integer, minimum: 64}, description: Width and height.}
  settings: {type: object, description: The foul classifier's.}
properties:
  trackers:
    description: Frames, by tracker or variant.
    type: object
    propertyNames: {pattern: '^\w[\w.+-]*$'}
    additionalProperties: {type: integer, minimum: 2}
  programs:
    description: The trackers that are also timed through the command and the workflow's job.
    type: array
    items: {type: string}
  cases:
    type: object
    additionalProperties: false
    properties:
      decoding: {$ref: '#/$defs/video', description: Frames.}
      start_up: {$ref: '#/$defs/video', description: Frames.}
      box_scores: {$ref: '#/$defs/plain', description: Targets.}
      foul_scores: {$ref: '#/$defs/plain', description: Actions.}
      cutting: {$ref: '#/$defs/plain', description: Fouls.}
      classifier:
        description: Actions.
        type: object
        additionalProperties: false
        required: [size, settings, jobs]
        properties:
          size: {$ref: '#/$defs/size'}
          settings: {$ref: '#/$defs/settings'}
          jobs: {type: boolean, description: Whether to time the workflow's jobs too; each loads PyTorch again.}
      fine_tuning:
        description: Actions.
        type: object
        additionalProperties: false
        required: [size, settings]
        properties: {size: {$ref: '#/$defs/size'}, settings: {$ref: '#/$defs/settings'}}
      workflow: {$ref: '#/$defs/plain', description: Clips.}
  protocols:
    description: OPE, TRE and SRE on the first clips of one of the study's datasets.
    type: object
    additionalProperties: false
    required: [dataset, tracker, clips]
    properties: {dataset: {type: string}, tracker: {type: string}, clips: {$ref: '#/$defs/size'}}
