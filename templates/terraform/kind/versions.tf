terraform {
  required_version = ">= 1.8"
  required_providers {
    kubectl = {
      source  = "alekc/kubectl"
      version = ">= 2.1.3, < 3.0.0"
    }
  }
}
