locals {
  # The provider saves an update in the state even if the server refused it, and would never try it again. It does
  # notice a missing key, so each revision of the manifest carries an annotation with a key of its own.
  revision = { "crd2sdk-revision-${substr(sha256(jsonencode(module.check.value)), 0, 8)}" = "applied" }
  metadata = merge(module.check.value.metadata, { annotations = merge(try(module.check.value.metadata.annotations, {}), local.revision) })
}

resource "kubectl_manifest" "this" {
  yaml_body = yamlencode(merge(module.check.value, { metadata = local.metadata }))
  # The provider prints every other field in the plan, sensitive or not. The revision is a digest of them all.
  sensitive_fields = length(module.check.sensitive_fields) == 0 ? [] : distinct(concat(module.check.sensitive_fields, ["metadata.annotations"]))
  ignore_fields    = var.ignore_fields

  server_side_apply = true
  field_manager     = var.field_manager
  force_conflicts   = var.force_conflicts
  # The provider would take a kind named Deployment, of any group, for Kubernetes' own.
  wait_for_rollout = false

  # A destroy waits for finalizers, so that the operator is not removed before it has cleaned up.
  wait           = true
  delete_cascade = "Background"
  apply_only     = var.keep_on_destroy

  dynamic "wait_for" {
    for_each = length(var.wait_for_conditions) > 0 ? [var.wait_for_conditions] : []
    content {
      dynamic "condition" {
        for_each = wait_for.value
        content {
          type   = condition.key
          status = condition.value
        }
      }
    }
  }
}
