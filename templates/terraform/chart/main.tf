# This checks the values and the cluster, writes the CRDs that Helm would not upgrade, and settles the release's inputs.
resource "crd2sdk_install" "this" {
  module    = path.module
  name      = var.helm_name
  namespace = var.helm_namespace

  chart               = var.helm_chart
  repository          = var.helm_repository
  version             = var.helm_version
  repository_username = var.helm_repository_username
  repository_password = var.helm_repository_password

  skip_crds      = var.helm_skip_crds
  exclude_crds   = var.helm_exclude_crds
  overwrite_crds = var.helm_overwrite_crds
  delete_crds    = var.helm_delete_crds
  take_ownership = var.helm_take_ownership
  adopt_release  = var.helm_adopt_release
  reset_values   = var.helm_reset_values

  options = {
    create_namespace = var.helm_create_namespace
    wait             = var.helm_wait
    wait_for_jobs    = var.helm_wait_for_jobs
    timeout          = var.helm_timeout
    atomic           = var.helm_atomic
    disable_hooks    = var.helm_disable_hooks
    max_history      = var.helm_max_history
  }

  # A file may hold passwords, and Terraform cannot hide a part of a text.
  values_yaml  = length(var.helm_values) == 0 ? null : sensitive(var.helm_values)
  other_values = var.other_values
}

resource "helm_release" "this" {
  name             = var.helm_name
  namespace        = var.helm_namespace
  create_namespace = var.helm_create_namespace

  chart               = crd2sdk_install.this.release_chart
  repository          = crd2sdk_install.this.release_repository
  version             = crd2sdk_install.this.release_version
  repository_username = var.helm_repository_username
  repository_password = var.helm_repository_password

  values       = [for layer in crd2sdk_install.this.release_values : yamlencode(jsondecode(layer))]
  reset_values = crd2sdk_install.this.release_reset_values
  # Without this the provider copies all values, sensitive ones too, into metadata, which plans print.
  set_wo_revision = 1

  wait             = var.helm_wait
  wait_for_jobs    = var.helm_wait_for_jobs
  timeout          = var.helm_timeout
  atomic           = var.helm_atomic
  disable_webhooks = var.helm_disable_hooks
  take_ownership   = var.helm_take_ownership
  max_history      = var.helm_max_history
  # Helm would create the excluded CRDs.
  skip_crds = var.helm_skip_crds || length(var.helm_exclude_crds) > 0

  # These two count only when the release is created.
  replace         = crd2sdk_install.this.release_replace
  upgrade_install = crd2sdk_install.this.release_upgrade_install
  lifecycle {
    ignore_changes = [replace, upgrade_install]
  }
}

# This checks that both providers see one cluster, and puts back what others had set on a CRD, and Helm has overwritten.
resource "crd2sdk_installed" "this" {
  name       = helm_release.this.name
  namespace  = helm_release.this.namespace
  revision   = helm_release.this.metadata.revision
  witness    = helm_release.this.upgrade_install
  afterwards = crd2sdk_install.this.afterwards

  adopt_release = var.helm_adopt_release
}
