resource "kubectl_manifest" "crd" {
  for_each = toset(local.crds)

  yaml_body         = file("${path.module}/crds/${each.key}.json")
  server_side_apply = true
  field_manager     = "terraform"
  force_conflicts   = true
  # Deleting a CRD deletes every object of its kind, whoever made it.
  apply_only = true
  # There is no wait_for: if its watch fails, as it does with an old etcd, the provider hangs until its timeout.

  # A schema would add megabytes to each plan and to the state. A changed file is applied all the same.
  sensitive_fields = ["spec.versions"]
  ignore_fields    = ["spec.versions"]
}
