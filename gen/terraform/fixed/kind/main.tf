resource "kubectl_manifest" "this" {
  yaml_body = module.check.yaml
  # The provider prints every other field in the plan, sensitive or not.
  sensitive_fields = module.check.sensitive_fields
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
