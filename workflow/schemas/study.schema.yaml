$schema: https://json-schema.org/draft/2020-12/schema
description: A study. Each other schema in this folder describes the section of its name.
type: object
additionalProperties: false
required: [study, datasets, reports, site]
$defs:
  name: {type: string, pattern: '^\w[\w.+-]*$'}
  names: {type: array, minItems: 1, uniqueItems: true, items: {$ref: '#/$defs/name'}}
  count: {type: integer, minimum: 1}
properties:
  study: {$ref: '#/$defs/name'}
  data: {type: string, description: "The folder that stands for {data} in any value."}
  downloads: {type: string, description: "A table of pinned addresses, from which {data} is fetched if `data` is not given."}
  compare:
    description: End a run by comparing its figures with those that git holds.
    type: object
    additionalProperties: false
    required: [within_intervals]
    properties:
      within_intervals: {type: array, items: {type: string}, description: Datasets whose figures need not be equal.}
  synthetic: {type: boolean, description: What the banner says on a page that reads no dataset.}
  parameters: {type: object, description: Values of the notebooks' parameters; also allowed at the top level.}
  datasets:
    type: object
    propertyNames: {$ref: '#/$defs/name'}
    additionalProperties:
      type: object
      additionalProperties: false
      anyOf: [{required: [layout]}, {required: [same_as]}]
      properties:
        layout: {type: string, description: 'A name in docs/benchmarks.md, or a .toml file of your own.'}
        rules: {type: string, description: By default the layout's.}
        path: {type: string, description: 'Your own folder of sequence folders. It is only read, and `make` is ignored.'}
        name: {type: string, minLength: 1, description: What figures and LaTeX tables call it.}
        same_as: {type: string, description: Another dataset whose footage this one uses.}
        description: {type: string, description: Shown on each page that uses the dataset.}
        synthetic: {type: boolean, description: "Your word that the footage at `path` is not real. Its frames are still withheld."}
        clips: {type: array, minItems: 1, uniqueItems: true, items: {type: string}, description: By default all.}
        last_frame:
          description: For the mot layout. One number, or one for each clip.
          type: [integer, object]
          minimum: 1
          additionalProperties: {$ref: '#/$defs/count'}
        sample:
          description: For the mot layout. In each clip, this many short runs through a crossing.
          type: object
          additionalProperties: false
          required: [runs, frames]
          properties: {runs: {$ref: '#/$defs/count'}, frames: {$ref: '#/$defs/count'}}
        eao_lengths: {type: array, minItems: 2, maxItems: 2, items: {$ref: '#/$defs/count'}}
        make:
          description: A module:function that renders or fetches the dataset into data/<study>/<dataset>.
          type: object
          additionalProperties: false
          required: [function]
          properties: {function: {type: string, pattern: '^[\w.]+:\w+$'}, settings: {type: object}}
      dependentRequired: {make: [clips]}
      dependentSchemas:
        sample: {properties: {layout: {const: mot}}}
        last_frame: {properties: {layout: {const: mot}}}
  trackers:
    type: object
    propertyNames: {$ref: '#/$defs/name'}
    additionalProperties:
      type: object
      additionalProperties: false
      properties:
        tracker: {type: string, description: "A built-in name, another variant, or module:Class."}
        name: {type: string, minLength: 1, description: What figures and LaTeX tables call it.}
        settings: {type: object}
        results: {type: string, description: "A folder of result files, in place of a tracker."}
        time_limit: {type: number, exclusiveMinimum: 0, description: Seconds for one frame.}
        gpu: {type: boolean, description: Whether a cluster job asks for a GPU.}
        seeds:
          description: A count or a list. The tracker runs once with each, and is reported as their mean and spread.
          type: [integer, array]
          minimum: 1
          minItems: 1
          uniqueItems: true
          items: {type: integer, minimum: 0, maximum: 2147483647}
        grid:
          description: Values to try for some settings; a.b is the key b of the setting a. The best combination is reported.
          type: object
          minProperties: 1
          propertyNames: {pattern: '^\w+(\.\w+)*$'}
          additionalProperties: {type: array, minItems: 1, uniqueItems: true}
        choose_on: {type: string, description: The dataset on which the grid's best is picked. It shares no clip with one that is reported.}
        choose_by:
          description: The measure by which it is picked; by default the one by which that benchmark ranks.
          enum: [auc, precision, mean_iou, lost, accuracy, failures, eao, norm_precision, ao, sr50, sr75, f_score,
            hota, deta, assa, idf1, mota]
  leave_out: {type: array, items: {type: string}, description: Trackers that this study drops from every list.}
  reports:
    type: object
    propertyNames: {pattern: '^[A-Za-z]\w*$'}
    additionalProperties:
      type: object
      additionalProperties: false
      properties:
        notebook: {type: string, description: By default the report's name.}
        title: {type: string, minLength: 1, description: By default the notebook's heading.}
        parameters: {type: object}
        data: {type: string, description: What the page says of data other than its tracking datasets.}
        sections: {type: array, items: {type: string}, description: Config sections that the page shows.}
        benchmarks:
          type: object
          additionalProperties:
            type: object
            additionalProperties: false
            required: [dataset, trackers]
            properties:
              dataset: {type: string}
              trackers: {$ref: '#/$defs/names'}
              protocols: {type: array, minItems: 1, items: {enum: [ope, tre, sre, reset, joint, mot]}}
        timing:
          description: By dataset. Trackers are timed on the first frames of the first runs of the first clips.
          type: object
          additionalProperties:
            type: object
            additionalProperties: false
            required: [frames]
            properties:
              frames: {type: integer, minimum: 2}
              runs: {$ref: '#/$defs/count'}
              clips: {$ref: '#/$defs/count'}
              trackers: {$ref: '#/$defs/names'}
  site:
    type: object
    additionalProperties: false
    properties:
      title: {type: string, minLength: 1, description: 'By default Touchline, or the name of a study that judges no claim.'}
      description: {type: string, description: Stands under the title.}
      footage: {type: boolean, description: Whether frames of real footage go into the site.}
