# Checks a value against a schema and drops what is not set. An object(...) type cannot do this: it drops the
# attributes that it does not know, and sends null for those that are not set.

variable "subject" {
  description = "What the value is, for messages."
  type        = string
}

variable "schema" {
  description = "The file that holds the rules."
  type        = string
}

variable "value" {
  description = "The object to check. Any part of it may be sensitive, or unknown until apply."
  type        = any
}

locals {
  schema = jsondecode(file(var.schema))
  rules  = local.schema.rules

  # levels.tf unfolds the value from here. A level has a group of nodes for each object or list of the level above.
  level_0 = [{
    rule  = local.schema.root
    deep  = true
    nodes = [{ path = "", mask = "", rule = local.schema.root, kind = "object", item = var.value, value = var.value }]
  }]

  # Each problem is a message, "" for none, or unknown. The lists stay nested, because one unknown list would
  # make a flat one unknown as a whole. No message quotes a value.
  problems = [for level in local.levels : [for group in level : [for node in group.nodes : concat(
    [
      node.rule == local.schema.unknown ? "${trimprefix(node.path, ".")}: no such field${local.rules[group.rule].hint}" :
      can(regex(
        local.rules[group.rule].holds == "list" ? local.rules[node.rule].pattern : "${local.rules[node.rule].pattern}|^null$|^\"!!null\"$",
        nonsensitive(node.kind == "object" ? "{" : node.kind == "list" ? "[" : jsonencode(node.value))
      )) ? "" : "${trimprefix(node.path, ".")}: must be ${local.rules[node.rule].expected}"
    ],
    [
      for name in local.rules[node.rule].required :
      node.kind != "object" ? "" : nonsensitive(try(node.value[name] == null, true)) ? "${trimprefix("${node.path}.${name}", ".")}: is required" : ""
    ],
  )]]]

  # In Terraform a null attribute is one that is not set, so it is dropped; "!!null" asks for a real null. Both
  # patterns also match each whole string, and put it back, so that text inside a string is never touched.
  string = "\"(?:[^\"\\\\]|\\\\.)*\""
  json = replace(
    replace(jsonencode(var.value), "/${local.string}:null,?|(${local.string})/", "$1"),
    "/,(})|\"!!(null)\"|(${local.string})/", "$1$2$3"
  )
}

output "value" {
  description = "The value, less what is not set."

  precondition {
    condition     = length(compact(flatten(local.problems))) == 0
    error_message = "${nonsensitive(var.subject)} is not valid:\n  ${join("\n  ", compact(flatten(local.problems)))}"
  }

  # While anything is unknown, so is the condition above. tobool then fails the plan on each problem that is known.
  value = [
    [for level in local.problems : [for group in level : [for node in group : [
      for problem in node : problem == "" ? true : tobool(problem)
    ]]]],
    jsondecode(local.json),
  ][1]
}

output "sensitive_fields" {
  description = "The fields that hold sensitive values, or the nearest enclosing ones that a dotted path can name."
  value = distinct([
    for node in flatten([for level in local.levels : level[*].nodes]) : trimprefix(node.mask, ".")
    if issensitive(node.item) || (node.kind != local.rules[node.rule].holds && issensitive(jsonencode([node.item])))
  ])
}
