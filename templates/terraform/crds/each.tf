# These write nothing. They show in a plan which of the module's own CRDs have changed.
resource "crd2sdk_crd" "this" {
  name   = each.key
  digest = each.value
}

# For a state that an earlier version of this module has made.
moved {
  from = kubectl_manifest.crd
  to   = crd2sdk_crd.this
}
