package names

import (
	"slices"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

// The variables that no field can have: what a module block itself takes, and the options of our modules.
var (
	terraformKeywords = []string{"_", "count", "depends_on", "for_each", "lifecycle", "locals", "provider", "providers", "source", "version"}
	kindOptions       = []string{
		"wait_for_conditions", "wait_for_fields", "wait_timeout", "ignore_fields", "field_manager", "force_conflicts", "keep_on_destroy", "patch_existing",
	}
	chartOptions = []string{
		"helm_name", "helm_namespace", "helm_create_namespace", "helm_repository", "helm_chart", "helm_version",
		"helm_repository_username", "helm_repository_password", "helm_wait", "helm_wait_for_jobs", "helm_timeout", "helm_atomic",
		"helm_disable_hooks", "helm_skip_crds", "helm_take_ownership", "helm_max_history", "helm_adopt_release", "helm_reset_values",
		"helm_exclude_crds", "helm_overwrite_crds", "helm_delete_crds", "helm_values", "other_values",
	}
)

// nameForTerraform names the modules of a scope, and their variables and outputs.
func (s *scope) nameForTerraform() {
	if s.module.Role == model.RootModule && s.pkg.Chart != nil {
		s.nameVariables("values", s.pkg.Chart.Values.Fields, chartOptions)
	}
	underscore := func(name string) string { return name + "_" }
	var modules []claim
	for _, r := range s.module.Resources {
		kind, options := r.CRD.Kind, kindOptions
		modules = append(modules, claim{key: kind, wanted: Snake(kind), early: s.memory.knows(s.id, kind), next: underscore, name: &r.TerraformModule})
		if r.Type.Open {
			options = append(slices.Clone(options), "other_fields")
		}
		s.nameVariables(kind, slices.DeleteFunc(slices.Clone(r.Inputs), func(f *model.Field) bool { return f.Constant != "" }), options)

		var outputs []claim
		for i, ref := range r.References {
			outputs = append(outputs, claim{key: kind + " " + ref.Method, wanted: Snake(ref.Method), next: underscore, name: &r.References[i].TerraformOutput})
		}
		s.terraformNamespace("name", "namespace", "uid", "status").settle(outputs)
	}
	s.terraformNamespace().settle(modules)
	for _, r := range s.module.Resources {
		r.TerraformModule = s.module.Path + "/" + r.TerraformModule
	}
}

// nameVariables gives each field a variable: its wire name, wherever that is possible.
func (s *scope) nameVariables(path string, fields []*model.Field, options []string) {
	variables := s.terraformNamespace(slices.Concat(terraformKeywords, options)...)
	next := func(name string) string {
		if IsTerraformIdentifier(name) {
			return name + "_value"
		}
		return terraformIdentifier(name)
	}
	claims := make([]claim, len(fields))
	for i, f := range fields {
		asItIs := IsTerraformIdentifier(f.Name) && !slices.Contains(variables.reserved, f.Name)
		claims[i] = claim{key: model.JoinPath(path, f.Name), wanted: f.Name, early: asItIs, next: next, name: &f.TerraformName}
	}
	variables.settle(claims)
}

func (s *scope) terraformNamespace(reserved ...string) namespace {
	return namespace{memory: s.memory, id: "terraform " + s.id, isLegal: IsTerraformIdentifier, reserved: reserved}
}

// IsTerraformIdentifier reports whether HCL takes name without quotes.
func IsTerraformIdentifier(name string) bool { return name == terraformIdentifier(name) }

// terraformIdentifier makes a name into one that Terraform takes for a variable or a module.
func terraformIdentifier(name string) string {
	name = strings.Map(func(r rune) rune {
		if r == '-' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, name)
	if name == "" || name[0] == '-' || '0' <= name[0] && name[0] <= '9' {
		return "_" + name
	}
	return name
}

// Snake turns "HTTPRoute" into "http_route", and "cert-manager" into "cert_manager".
func Snake(name string) string {
	name = terraformIdentifier(strings.ReplaceAll(name, "-", "_"))
	isUpper := func(i int) bool { return 'A' <= name[i] && name[i] <= 'Z' }
	isLower := func(i int) bool { return i < len(name) && 'a' <= name[i] && name[i] <= 'z' }
	var out strings.Builder
	for i := range len(name) {
		if i > 0 && isUpper(i) && name[i-1] != '_' && (!isUpper(i-1) || isLower(i+1)) {
			out.WriteByte('_')
		}
		out.WriteByte(name[i])
	}
	return strings.ToLower(out.String())
}
