apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: gadgets.lab.example.com
spec:
  group: lab.example.com
  scope: Namespaced
  names: {kind: Gadget, plural: gadgets}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            count: {type: integer, description: A name that a module block reserves.}
            spec:
              description: Expands ${HOME} and %{ if x } by itself.
              type: object
              required: [mode]
              properties:
                mode: {type: string, enum: [fast, "<slow>", ""]}
                code: {type: integer, enum: [301, 302]}
                size: {type: integer, default: 7, maximum: 100}
                ratio: {type: number}
                lit: {type: boolean}
                note: {type: string}
                port: {x-kubernetes-int-or-string: true}
                limit: {type: integer, nullable: true}
                dotted.key: {type: string}
                tags: {type: array, items: {type: string}}
                labels: {type: object, additionalProperties: {type: string}}
                extra: {type: object, x-kubernetes-preserve-unknown-fields: true}
                owner:
                  type: object
                  properties:
                    name: {type: string}
                    token: {type: string}
                parts:
                  type: array
                  items:
                    type: object
                    required: [name]
                    properties:
                      name: {type: string}
                      pins:
                        type: object
                        additionalProperties:
                          type: object
                          properties:
                            volts: {type: number}
