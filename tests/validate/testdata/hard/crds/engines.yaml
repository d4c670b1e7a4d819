# One of each thing that the API server checks.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: engines.hard.test}
spec:
  group: hard.test
  scope: Namespaced
  names: {kind: Engine, plural: engines}
  versions:
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
      scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas}
    schema:
      openAPIV3Schema:
        type: object
        required: [spec]
        x-kubernetes-validations:
        - {rule: "self.metadata.name != 'x'", message: x is reserved}
        properties:
          metadata: {type: object, properties: {name: {type: string, maxLength: 20}}}
          status: {type: object, properties: {replicas: {type: integer}}}
          spec:
            type: object
            required: [fuel, mode]
            x-kubernetes-validations:
            - {rule: "!has(self.replicas) || self.replicas <= self.limit", message: replicas is over the limit, fieldPath: .replicas}
            properties:
              fuel: {type: string, enum: [diesel, petrol], description: What the engine burns.}
              mode: {type: string, default: idle, x-kubernetes-validations: [{rule: self == oldSelf}]}
              replicas: {type: integer}
              limit: {type: integer, format: int32, default: 3, minimum: 0, exclusiveMinimum: true}
              ratio: {type: number, multipleOf: 0.5, maximum: 10}
              code: {type: string, pattern: "(?i)^[[:alpha:]]+$", maxLength: 8}
              every: {type: string, format: duration}
              since: {type: string, format: date-time, nullable: true}
              port: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}], pattern: "^[a-z]+$"}
              tags: {type: array, x-kubernetes-list-type: set, maxItems: 3, items: {type: string}}
              valves:
                type: array
                maxItems: 10
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name]
                items:
                  type: object
                  required: [name]
                  properties: {name: {type: string}, open: {type: boolean, default: false}}
              loads:
                type: object
                maxProperties: 5
                additionalProperties: {type: integer, x-kubernetes-validations: [{rule: self % 2 == 0, message: must be even}]}
              source:
                type: object
                oneOf: [{required: [tank]}, {required: [pipe]}]
                properties: {tank: {type: string}, pipe: {type: string}}
              free: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {known: {type: integer}}}
              template: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
