$schema: https://json-schema.org/draft/2020-12/schema
description: Foul clips and the foul classifier. For each dataset, path comes before fetch, and fetch before render.
type: object
additionalProperties: false
required: [games, mvfoul, settings, seeds]
$defs:
  count: {type: integer, minimum: 1}
  seed: {type: integer, minimum: 0, maximum: 4294967295}
  name: {type: string, pattern: '^\w[\w.+-]*$'}
  settings: {type: object, description: Settings of the classifier; docs/fouls.md lists them.}
  source:
    anyOf: [{required: [path]}, {required: [fetch]}, {required: [render]}]
properties:
  games:
    description: SoccerNet-v2 labels and match videos.
    $ref: '#/$defs/source'
    type: object
    additionalProperties: false
    properties:
      description: {type: string, description: Shown on the page that reads them.}
      path: {type: string, description: "A game folder, or any folder above several."}
      fetch:
        type: object
        additionalProperties: false
        properties:
          games: {type: array, items: {type: string}, description: Each as league/season/game; all if empty.}
      render:
        type: object
        additionalProperties: false
        required: [seed]
        properties: {seed: {$ref: '#/$defs/seed'}}
      cut: {type: boolean, default: true, description: "If false, only the labels are read or fetched."}
      resolution: {enum: [224p, 720p, LQ, HQ]}
      replays: {type: boolean, default: true}
  mvfoul:
    description: The labelled multi-view actions.
    $ref: '#/$defs/source'
    type: object
    additionalProperties: false
    properties:
      description: {type: string, description: Shown on the page that reads them.}
      path: {type: string, description: "Holds train, valid, test and perhaps challenge."}
      one_split: {type: boolean, description: "The path is one split that plays every part, as a check of the code."}
      fetch:
        type: object
        additionalProperties: false
        properties:
          resolution: {enum: [224p, 720p]}
          repository: {type: string, description: "Another dataset on Hugging Face with the same zips."}
          revision: {type: string, description: "In place of the pinned one."}
      render:
        type: object
        additionalProperties: false
        required: [actions, seed]
        properties:
          actions:
            type: object
            additionalProperties: false
            required: [train, valid, test]
            properties:
              train: {$ref: '#/$defs/count'}
              valid: {$ref: '#/$defs/count'}
              test: {$ref: '#/$defs/count'}
              challenge: {$ref: '#/$defs/count'}
          seed: {$ref: '#/$defs/seed'}
          size: {type: array, minItems: 2, maxItems: 2, items: {$ref: '#/$defs/count'}}
  settings: {$ref: '#/$defs/settings'}
  comparisons:
    description: Groups of named variants, each given as its changes to `settings`. A group gets one table.
    type: object
    propertyNames: {$ref: '#/$defs/name'}
    additionalProperties:
      type: object
      propertyNames: {$ref: '#/$defs/name'}
      additionalProperties: {$ref: '#/$defs/settings'}
  seeds: {type: array, minItems: 1, uniqueItems: true, items: {$ref: '#/$defs/seed'}}
  scoring:
    description: Prediction files from elsewhere, to score beside the official evaluator's results for them.
    type: object
    additionalProperties: false
    required: [truth, predictions, official]
    properties:
      truth: {type: string}
      predictions: {type: array, minItems: 1, items: {type: string}}
      official: {type: string, description: "JSON: the evaluator's five values, by prediction file name."}
  threads: {$ref: '#/$defs/count', description: For cutting and decoding; results do not depend on it.}
  gpu: {type: boolean, description: "Whether the networks must run on a GPU; if not, they use an NVIDIA card that is there."}
