terraform {
  required_version = ">= 1.8"
  required_providers {
    crd2sdk = {
      source = "crd2sdk/crd2sdk"
    }
    helm = {
      source  = "hashicorp/helm"
      version = ">= 3.1.0, < 4.0.0"
    }
  }
}
