apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: releases.exact.test}
spec:
  group: exact.test
  scope: Namespaced
  names: {kind: Release, plural: releases}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            required: [pin]
            properties:
              pin: {type: string, nullable: true}
              values: {x-kubernetes-preserve-unknown-fields: true}
              weights: {type: object, additionalProperties: {type: integer, nullable: true}}
              steps:
                type: array
                items:
                  type: object
                  properties:
                    wait: {type: integer, nullable: true}
                    mode: {type: string, enum: [fast, slow]}
              releaseRefs:
                type: array
                items:
                  type: object
                  properties:
                    name: {type: string}
                    namespace: {type: string}
