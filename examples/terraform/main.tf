# README.md has the commands that generate these modules and providers.tf.

module "cert_manager" {
  source = "./generated/cert-manager/modules/chart"

  helm_namespace = "cert-manager"
  replicaCount   = 2
}

module "ingress_nginx" {
  source = "./generated/ingress-nginx/modules/chart"

  helm_namespace = "ingress-nginx"
  controller     = { replicaCount = 2 }
}

variable "email" {
  description = "Where the certificate authority sends notices."
  type        = string
  sensitive   = true
}

module "issuer" {
  source = "./generated/cert-manager/modules/certmanager/v1/cluster_issuer"

  metadata = { name = "acme" }
  spec = {
    acme = {
      server              = "https://acme-staging-v02.api.letsencrypt.org/directory"
      email               = var.email
      privateKeySecretRef = { name = "acme-account" }
      solvers             = [{ http01 = { ingress = { ingressClassName = "nginx" } } }]
    }
  }

  depends_on = [module.cert_manager, module.ingress_nginx]
}

module "certificate" {
  source = "./generated/cert-manager/modules/certmanager/v1/certificate"

  metadata = { name = "web" }
  spec = {
    secretName = "web-tls"
    dnsNames   = ["example.com"]
    issuerRef  = module.issuer.ref
  }
}
