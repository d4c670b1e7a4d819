resource "crd2sdk_object" "this" {
  module = path.module

  wait_for_conditions = var.wait_for_conditions
  wait_for_fields     = var.wait_for_fields
  wait_timeout        = var.wait_timeout
  ignore_fields       = var.ignore_fields
  field_manager       = var.field_manager
  force_conflicts     = var.force_conflicts
  keep_on_destroy     = var.keep_on_destroy
  patch_existing      = var.patch_existing
}

# For a state that an earlier version of this module has made.
moved {
  from = kubectl_manifest.this
  to   = crd2sdk_object.this
}
