apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: shapes.shapes.example.com}
spec:
  group: shapes.example.com
  names: {kind: Shape, plural: shapes}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        required: [spec]
        properties:
          spec:
            type: object
            properties:
              text: {type: string}
              count: {type: integer}
              ratio: {type: number}
              flag: {type: boolean}
              words: {type: array, items: {type: string}}
              empty: {type: object, properties: {unused: {type: string}}}
              maybe: {type: string, nullable: true}
              byName:
                type: object
                additionalProperties: {type: object, required: [port], properties: {port: {type: integer}}}
              grid: {type: array, items: {type: array, items: {type: integer}}}
              cells:
                type: array
                items: {type: array, items: {type: object, required: [port], properties: {port: {type: integer}}}}
              tables:
                type: object
                additionalProperties: {type: array, items: {type: object, additionalProperties: {type: string}}}
              deeper:
                type: array
                items: {type: object, additionalProperties: {type: array, items: {type: object, additionalProperties: {type: string}}}}
              plugins:
                type: object
                additionalProperties:
                  type: object
                  additionalProperties: {type: object, additionalProperties: {x-kubernetes-preserve-unknown-fields: true}}
              open: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {known: {type: string}}}
              embedded: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
              choice:
                type: object
                properties: {left: {type: string}, right: {type: string}}
                oneOf: [{required: [left]}, {required: [right]}]
                anyOf: [{properties: {left: {minLength: 1}}}, {required: [right]}]
                allOf: [{not: {required: [left, right]}}]
              port: {x-kubernetes-int-or-string: true}
              backoff:
                type: object
                default: {steps: 3}
                required: [steps]
                properties: {steps: {type: integer, default: 3}}
              match: {type: string, enum: ["=", "!=", "=~", "*", "", "-1", "1", "1.2", "12"]}
              status: {type: integer, enum: [-1, 301, 302]}
              mode: {type: string, enum: [head, HEAD, Head]}
              resources:
                type: object
                properties:
                  limits: {type: object, additionalProperties: {x-kubernetes-int-or-string: true}}
                  requests: {type: object, additionalProperties: {x-kubernetes-int-or-string: true}}
              env:
                type: array
                items: {type: object, required: [name], properties: {name: {type: string}, value: {type: string}}}
              thingRef:
                type: object
                required: [name]
                properties: {name: {type: string}, namespace: {type: string}, kind: {type: string}, apiVersion: {type: string}}
          status:
            type: object
            properties:
              phase: {type: string}
