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
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            count: {type: integer, description: A name that a module block reserves.}
            status: {type: object, x-kubernetes-preserve-unknown-fields: true}
            spec:
              description: Expands ${HOME} and %{ if x } by itself.
              type: object
              required: [mode]
              x-kubernetes-validations:
                - {rule: "!has(self.lit) || !self.lit || has(self.note)", message: a lit gadget needs a note, fieldPath: .lit}
              properties:
                mode: {type: string, enum: [fast, "<slow>", ""]}
                code: {type: integer, enum: [301, 302]}
                size: {type: integer, default: 7, maximum: 100}
                ratio: {type: number}
                lit: {type: boolean}
                note: {type: string}
                serial: {type: string, pattern: "^[A-Z]+$"}
                big: {type: integer, format: int64}
                link:
                  type: object
                  properties: {url: {type: string}, path: {type: string}}
                  oneOf: [{required: [url]}, {required: [path]}]
                port: {x-kubernetes-int-or-string: true}
                limit: {type: integer, nullable: true}
                dotted.key: {type: string}
                tags: {type: array, items: {type: string}}
                labels: {type: object, additionalProperties: {type: string}}
                extra: {type: object, x-kubernetes-preserve-unknown-fields: true}
                owner:
                  type: object
                  x-kubernetes-validations:
                    - {rule: "!has(self.token) || !self.token.startsWith('!')", messageExpression: "'the token ' + self.token + ' is revoked'"}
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
