locals {
  level = [
    for parent in flatten([for group in local.above : group.nodes if group.deep]) : {
      rule = parent.rule
      deep = local.rules[parent.rule].deep
      nodes = [
        for key, item in {
          object = parent.value
          list   = [[], parent.value][parent.kind == "list" ? 1 : 0][*] # a set gets indexes too
          other  = {}
          }[parent.kind == local.rules[parent.rule].holds ? parent.kind : "other"] : {
          path  = parent.kind == "list" ? "${parent.path}[${key}]" : "${parent.path}.${key}"
          mask  = parent.mask == parent.path && parent.kind == "object" && !strcontains(key, ".") ? "${parent.path}.${key}" : parent.mask
          rule  = lookup(local.rules[parent.rule].fields, key, local.rules[parent.rule].other)
          kind  = can(keys(item)) ? "object" : can([for _ in item : true]) ? "list" : "scalar"
          item  = item
          value = nonsensitive(item)
        }
      ]
    } if local.rules[parent.rule].holds != ""
  ]
}
