resource "kubectl_manifest" "crd" {
  for_each = toset(local.crds)

  yaml_body         = file("${path.module}/crds/${each.key}.json")
  server_side_apply = true
  field_manager     = "terraform"
  force_conflicts   = true
  # Deleting a CRD deletes every object of its kind, whoever made it.
  apply_only = true

  # A schema would add megabytes to each plan and to the state. A changed file is applied all the same.
  sensitive_fields = ["spec.versions"]
  ignore_fields    = ["spec.versions"]

  wait_for {
    condition {
      type   = "Established"
      status = "True"
    }
  }
}
