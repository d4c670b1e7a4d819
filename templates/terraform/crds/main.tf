resource "crd2sdk_crds" "this" {
  module = path.module

  exclude_crds   = var.exclude_crds
  overwrite_crds = var.overwrite_crds
  delete_crds    = var.delete_crds
}
