module "depot" {
  source  = "./modules/chart"
  retries = 0
  auth    = { password = sensitive("hunter2") }
}

module "tool" {
  source     = "./modules/depot/v1/tool"
  metadata   = { name = "saw", namespace = module.depot.namespace }
  spec       = { weight = 1 }
  depends_on = [module.depot]
}

module "bin" {
  source     = "./modules/depot/v1/bin"
  metadata   = { name = "bin" }
  depends_on = [module.depot]
}
