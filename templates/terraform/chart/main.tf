resource "helm_release" "this" {
  name             = var.helm_name
  namespace        = var.helm_namespace
  create_namespace = var.helm_create_namespace

  chart               = local.from_archive ? "${path.module}/${local.chart.archive}" : coalesce(var.helm_chart, local.repository == null ? local.chart.address : local.chart.name)
  repository          = local.from_archive ? null : local.repository
  version             = coalesce(var.helm_version, local.chart.version)
  repository_username = var.helm_repository_username
  repository_password = var.helm_repository_password

  values = concat(
    [for setting in local.active_settings : yamlencode(setting.values)],
    [yamlencode(module.check.value), yamlencode(var.other_values)],
  )
  # Without this the provider copies all values, sensitive ones too, into metadata, which plans print.
  set_wo_revision = 1

  wait             = var.helm_wait
  wait_for_jobs    = var.helm_wait_for_jobs
  timeout          = var.helm_timeout
  atomic           = var.helm_atomic
  disable_webhooks = var.helm_disable_hooks
  skip_crds        = var.helm_skip_crds
  take_ownership   = var.helm_take_ownership
  max_history      = var.helm_max_history

  depends_on = [kubectl_manifest.crd]
}

locals {
  # What the caller has set of the values that govern CRDs.
  chosen = merge([
    for key, candidates in local.given : merge([
      for value in candidates : { (key) = nonsensitive(value) } if nonsensitive(value != null)
    ]...)
  ]...)

  # Settings switch the CRDs on and make Helm keep them, unless the caller has a say.
  active_settings = [for setting in local.settings : setting if !anytrue([for key in setting.unless : contains(keys(local.chosen), key)])]

  # Each value as a template's "if" reads it.
  is_on = {
    for key, value in merge({ for setting in local.active_settings : setting.key => setting.value }, local.chosen) :
    key => nonsensitive(!contains(["false", "0", "\"\"", "[]", "{}", "\"!!null\""], jsonencode(value)))
  }

  # Helm never upgrades the CRDs of a crds/ folder, so they are applied here, before the release.
  crds = flatten([
    for set in local.folder_crds : set.names
    if !var.helm_skip_crds && alltrue([for any in set.when : anytrue([for switch in any : try(local.is_on[switch.key] != switch.negated, switch.default)])])
  ])

  # Where no value makes Helm keep a template's CRDs, the archive is a copy of the chart that does.
  needs_copy = anytrue([
    for set in local.unkept_crds :
    alltrue([for any in set.when : anytrue([for switch in any : try(local.is_on[switch.key] != switch.negated, switch.default)])])
  ])
  repository   = var.helm_repository != null || var.helm_chart != null ? var.helm_repository : local.chart.repository
  from_archive = var.helm_chart == null && (local.needs_copy || (local.repository == null && local.chart.address == null))
}
