package convert

import (
	"bytes"
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// Running says which objects are in the cluster already.
type Running struct {
	// State, if set, is what `pulumi stack export` prints. The objects in it keep their place in the stack.
	State *yamldoc.File
	// Import means that the objects which are in no stack exist too.
	Import bool
	// ImportsAny says that an import is safe for any object, as it is in Terraform.
	ImportsAny bool
}

// stack is the Kubernetes objects of a stack's state.
type stack struct {
	file  string
	saved []*saved
	// byName leaves the namespace out of its keys.
	byName map[identity][]*saved
	// groups has the URN of the ConfigGroup that has made a ConfigFile, by the latter's.
	groups map[string]string
}

// saved is a resource of the state. Its inputs and outputs, which may hold secrets, are never read.
type saved struct {
	URN, Type, ID, Parent, Provider string
	Custom, External, Delete        bool

	namespace string
	taken     bool
}

func readStack(file *yamldoc.File, diags *diag.List) *stack {
	s := &stack{byName: map[identity][]*saved{}, groups: map[string]string{}}
	if file == nil {
		return s
	}
	s.file = file.Name
	var export struct{ Deployment *struct{ Resources []*saved } }
	if json.Unmarshal(bytes.TrimPrefix(yamldoc.UTF8(file.Data), []byte("\ufeff")), &export) != nil || export.Deployment == nil {
		diags.Errorf(diag.Pos{File: file.Name}, "this is no stack's state; give what `pulumi stack export` prints")
		return s
	}
	for _, resource := range export.Deployment.Resources {
		if resource != nil && !resource.Custom && strings.Contains(resource.Parent, ":ConfigGroup::") {
			s.groups[resource.URN] = resource.Parent
		}
		if resource == nil || !resource.Custom || resource.External || resource.Delete || strings.Count(resource.URN, "::") < 3 {
			continue
		}
		token := strings.Split(resource.Type, ":")
		if len(token) != 3 || token[0] != "kubernetes" {
			continue
		}
		namespace, name := path.Split(resource.ID)
		id := identity{group: groupOf(strings.TrimPrefix(token[1], "core/")), kind: token[2], name: name}
		resource.namespace = strings.TrimSuffix(namespace, "/")
		s.saved, s.byName[id] = append(s.saved, resource), append(s.byName[id], resource)
	}
	return s
}

// named returns the resources that may be the object. With no namespace written, the provider has chosen one.
func (s *stack) named(id identity) []*saved {
	namespace := id.namespace
	id.namespace = ""
	return slices.DeleteFunc(slices.Clone(s.byName[id]), func(resource *saved) bool {
		return resource.taken || namespace != "" && resource.namespace != "" && resource.namespace != namespace
	})
}

// carryOver gives each object that is running already the option that keeps it from being deleted or created again.
func (r *reader) carryOver(running Running) {
	// Objects that name a namespace choose first, which leaves fewer for the others to choose from.
	for _, namesNamespace := range []bool{true, false} {
		for _, o := range r.program.Objects {
			if (o.id.namespace != "") == namesNamespace {
				r.carry(o, running.Import, running.ImportsAny)
			}
		}
	}
	r.warnOfLeftovers()
}

func (r *reader) carry(o *Object, imports, importsAny bool) {
	switch found := r.stack.named(o.id); {
	case len(found) > 1:
		r.diags.Errorf(o.pos, "%s has %s %s as both %s and %s; give this object its namespace", r.stack.file, o.Kind, o.id.name, found[0].ID, found[1].ID)
	case len(found) == 1:
		found[0].taken, o.FormerURN = true, strings.SplitN(found[0].URN, "::", 3)[2]
		if o.id.namespace == "" && found[0].namespace != "" && found[0].namespace != "default" {
			r.diags.Warnf(o.pos, "%s %s names no namespace, and runs in %s; write that down, or Pulumi replaces it unless the provider has that namespace", o.Kind, o.id.name, found[0].namespace)
		}
		// A provider's reference is its URN and then its ID.
		if parts := strings.Split(found[0].Provider, "::"); len(parts) > 4 && parts[3] != "default" && !strings.HasPrefix(parts[3], "default_") {
			r.diags.Warnf(diag.Pos{File: r.stack.file}, "the stack has objects on the provider %q; give their new resources that provider too, or Pulumi may replace them", parts[3])
		}
	case imports && o.id.name == "":
		r.diags.Errorf(o.pos, "this %s has no metadata.name, so it cannot be imported", o.Kind)
	case imports && !importsAny && (o.Core != nil || o.Args.hasSecret()):
		o.SecretMetadata = o.Args.hasSecret()
		// An import saves secret values in plain text, and takes a field that the server has filled in, such as a
		// Service's address, for a reason to replace the object.
		r.diags.Warnf(diag.Pos{}, "objects of Kubernetes' own kinds, and those with secrets, are adopted and not imported; "+
			"for that one update, run: pulumi config set kubernetes:upsertExistingObjects true")
	case imports:
		o.ImportID = path.Join(o.id.namespace, o.id.name)
	case r.stack.file != "":
		r.diags.Warnf(o.pos, "%s has no %s %s, so the program creates it; pass --import if it exists", r.stack.file, o.Kind, o.id.name)
	}
}

// warnOfLeftovers names the objects that would be deleted with a component, such as a ConfigFile, that the program replaces.
func (r *reader) warnOfLeftovers() {
	component := func(resource *saved) string { return cmp.Or(r.stack.groups[resource.Parent], resource.Parent) }
	replaced := map[string]bool{}
	for _, resource := range r.stack.saved {
		if resource.taken && resource.Parent != "" && !strings.Contains(resource.Parent, "::pulumi:pulumi:Stack::") {
			replaced[component(resource)] = true
		}
	}
	for _, resource := range r.stack.saved {
		if urn := component(resource); replaced[urn] && !resource.taken {
			r.diags.Warnf(diag.Pos{File: r.stack.file}, "%s %s is not in the input, and Pulumi deletes it if %q leaves the program",
				resource.Type[strings.LastIndex(resource.Type, ":")+1:], resource.ID, urn[strings.LastIndex(urn, "::")+2:])
		}
	}
}
