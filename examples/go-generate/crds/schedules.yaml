apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: schedules.backup.example.com
spec:
  group: backup.example.com
  scope: Namespaced
  names:
    kind: Schedule
    plural: schedules
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          description: A Schedule takes snapshots of a volume at set times.
          type: object
          properties:
            spec:
              type: object
              required: [cron]
              properties:
                cron:
                  description: When to take a snapshot.
                  type: string
                keep:
                  description: How many snapshots to keep.
                  type: integer
                  default: 7
