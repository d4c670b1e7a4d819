variable "kubeconfig" {
  description = "The kubeconfig file. It has no default, so that no run reaches a cluster by accident."
  type        = string
}

variable "kube_context" {
  description = "The context to use, if not the current one."
  type        = string
  default     = null
}

provider "helm" {
  kubernetes = {
    config_path    = var.kubeconfig
    config_context = var.kube_context
  }
}

provider "crd2sdk" {
  config_path    = var.kubeconfig
  config_context = var.kube_context
}
