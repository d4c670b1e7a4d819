variable "kubeconfig" {
  description = "The kubeconfig file. It has no default, because the two providers would each guess a different one."
  type        = string
}

variable "kube_context" {
  description = "The context to use, if not the current one."
  type        = string
  default     = null
}

variable "apply_retry_count" {
  description = "How often a refused resource is tried again. Pauses grow from 3 to 30 seconds: 10 tries last about 3 minutes."
  type        = number
  default     = 10
}

provider "helm" {
  kubernetes = {
    config_path    = var.kubeconfig
    config_context = var.kube_context
  }
}

provider "kubectl" {
  config_path    = var.kubeconfig
  config_context = var.kube_context
  # This is what outlasts a late CRD or webhook. A module cannot set it.
  apply_retry_count = var.apply_retry_count
}
