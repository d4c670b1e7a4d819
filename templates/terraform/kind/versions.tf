terraform {
  required_version = ">= 1.8"
  required_providers {
    crd2sdk = {
      source = "crd2sdk/crd2sdk"
    }
  }
}
