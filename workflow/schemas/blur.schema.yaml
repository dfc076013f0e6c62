$schema: https://json-schema.org/draft/2020-12/schema
description: The clustering of OTB-2015's target areas that gives blur-kcf its two thresholds.
type: object
additionalProperties: false
required: [linkage, clusters, group]
properties:
  linkage: {enum: [single, complete, average, weighted, centroid, median, ward]}
  clusters: {type: integer, minimum: 3, maximum: 100, description: The third and later ones are all large.}
  group: {type: integer, minimum: 1, maximum: 33, description: Sorted areas averaged into one point.}
