# Names and text that are legal in a CRD and awkward in a language.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: objects.pulumi.example.com}
spec:
  group: pulumi.example.com
  scope: Namespaced
  names: {kind: Object, plural: objects}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          description: "Ends a comment */ throw new Error('text ran'); /* and {{% ref #/types/none %}} \"\"\" \\"
          type: object
          properties:
            id: {type: string}
            level: {type: string, enum: [low, high]}
            spec:
              description: "*/ throw new Error('text ran'); /* \u2028 {{% examples %}}"
              type: object
              properties:
                pulumi: {type: string}
                "404": {type: string}
                with space: {type: boolean}
                -XX: {type: object, additionalProperties: {type: string}}
                pg.interval: {type: integer}
                $ref: {type: string}
                class: {type: string, default: "*/"}
                proxyURL: {type: string}
                proxyUrl: {type: string}
                match: {type: string, enum: ["", "=", "!=", "*", head, HEAD, "-1", 'a"b']}
                code: {type: integer, enum: [301, 302]}
                huge: {type: integer, enum: [1, 4294967296]}
                grid: {type: array, items: {type: array, items: {type: number}}}
                # Two paths with one name.
                rolloutMode: {type: string, enum: [slow, fast]}
                rolloutLimit: {type: object, properties: {max: {type: integer}}}
                rollout:
                  type: object
                  properties:
                    mode: {type: string, enum: [slow, fast]}
                    limit: {type: object, properties: {max: {type: integer}}}
                port: {x-kubernetes-int-or-string: true}
                script: {type: string}
                open:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    known: {type: string}
                raw: {type: object, x-kubernetes-preserve-unknown-fields: true}
    - name: v1alpha1
      served: true
      storage: false
      deprecated: true
      deprecationWarning: "gone soon */ throw new Error('text ran'); /*"
      schema:
        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: promises.default.example.com}
spec:
  group: default.example.com
  scope: Namespaced
  names: {kind: Promise, plural: promises}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          required: [results]
          properties:
            results: {type: array, items: {type: string}}
