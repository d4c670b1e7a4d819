apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: names.k8s.a.org}
spec:
  group: k8s.a.org
  names: {kind: Name, plural: names}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        description: |
          Ends a comment with */ and quotes `code`, ``twice'' and ${nothing}.
          //go:generate echo never
          +build ignore
          go:build ignore
            - an indented list
        properties:
          id: {type: string}
          urn: {type: string}
          ref: {type: string}
          spec:
            type: object
            properties:
              -Xmx: {type: string, description: "*/ `raw`\n//go:embed x\n+build linux\r\n\0\uFEFF\u202E end"}
              storage.path: {type: string}
              $ref: {type: string}
              security-labels: {type: object, additionalProperties: {type: string}}
              securityLabels: {type: boolean}
              2fa: {type: boolean}
              type: {type: string}
              args: {type: object, properties: {first: {type: string}}}
              elementType: {type: string}
              applyT: {type: string}
              elem: {type: string}
              otherFields: {type: string}
              toNameSpecOutput: {type: string}
              id: {type: string}
              urn: {type: string}
              größe: {type: integer}
              名前: {type: object, properties: {α: {type: string}}}
              a,b: {type: string}
              "quote\"and`tick": {type: string}
              podIP: {type: string}
              pod_ip: {type: string}
              PodIP: {type: string}
              pulumi: {type: object, properties: {wire: {type: string}}}
              rule: {type: array, items: {type: object, properties: {a: {type: string}}}}
              ruleArray: {type: object, properties: {b: {type: string}}}
              ruleOutput: {type: object, properties: {c: {type: string}}}
              rulePtr: {type: object, properties: {d: {type: string}}}
              ruleInput: {type: string, enum: [x]}
