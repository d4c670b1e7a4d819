// Package convert turns manifests into a program that uses an SDK. [Read] checks them against the model and gives
// a typed [Program], which a printer such as [Go] writes out.
package convert

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/internal/core"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// Program is what to print.
type Program struct {
	Package *model.Package
	// Values, if set, are the arguments of a call to the chart's component.
	Values *Value
	// Removals has a null for each default that the values take away, if there is any.
	Removals *Value
	// InstallsCRDs asks for a call that installs the SDK's CRDs.
	InstallsCRDs bool
	// Objects has namespaces first, and the rest in the order read.
	Objects []*Object
	// Secrets are the values that the program takes from the stack's configuration.
	Secrets []Secret
}

// Secret is a value of a Kubernetes Secret, which is never printed.
type Secret struct {
	// Key is its name in the stack's configuration.
	Key string
	Pos diag.Pos
}

// Object is one resource. It is of a kind of the SDK, or a core one, or else untyped.
type Object struct {
	// Name is unique among the program's objects of this kind.
	Name             string
	APIVersion, Kind string
	Resource         *model.Resource
	// Core is the package that has New<Kind>.
	Core *model.Module
	// Namespace is the object of the program that creates this one's namespace, if any.
	Namespace *Object
	// Args has the metadata and the other fields, less apiVersion, kind and status.
	Args *Value
}

// coreGroups maps API versions to the core modules that declare their kinds.
var coreGroups = map[string]string{
	"v1": "core/v1", "apps/v1": "apps/v1", "networking.k8s.io/v1": "networking/v1", "autoscaling/v2": "autoscaling/v2",
	"policy/v1": "policy/v1", "rbac.authorization.k8s.io/v1": "rbac/v1",
}

// Read returns the program that creates the objects in files. Problems go to diags.
func Read(pkg *model.Package, files []yamldoc.File, diags *diag.List) *Program {
	r := &reader{program: &Program{Package: pkg}, diags: diags, taken: map[string]bool{}}
	for _, file := range files {
		r.file = file.Name
		for _, document := range yamldoc.Parse(file.Name, file.Data, diags) {
			for _, node := range yamldoc.Objects(document) {
				r.object(node)
			}
		}
	}
	p := r.program
	if len(p.Objects) == 0 && !p.InstallsCRDs && diags.Err() == nil {
		diags.Errorf(diag.Pos{File: r.file}, "there is no object to convert")
	}
	namespaces := map[string]*Object{}
	var others []*Object
	p.Objects = slices.DeleteFunc(p.Objects, func(o *Object) bool {
		if o.APIVersion == "v1" && o.Kind == "Namespace" {
			namespaces[o.Args.text("metadata", "name")] = o
			return false
		}
		others = append(others, o)
		return true
	})
	delete(namespaces, "")
	for _, o := range others {
		o.Namespace = namespaces[o.Args.text("metadata", "namespace")]
	}
	p.Objects = append(p.Objects, others...)
	return p
}

type reader struct {
	program *Program
	diags   *diag.List
	file    string
	// taken holds the resource names and configuration keys so far.
	taken    map[string]bool
	findings []Finding
}

func (r *reader) errorf(at *yaml.Node, format string, args ...any) {
	r.diags.Errorf(yamldoc.Pos(r.file, at), format, args...)
}

func (r *reader) unique(space, name string) string {
	given := name
	for n := 2; r.taken[space+" "+given]; n++ {
		given = name + "-" + strconv.Itoa(n)
	}
	r.taken[space+" "+given] = true
	return given
}

func (r *reader) object(node *yaml.Node) {
	o := &Object{APIVersion: yamldoc.Text(node, "apiVersion"), Kind: yamldoc.Text(node, "kind")}
	if o.APIVersion == "" || o.Kind == "" {
		r.errorf(node, "this is no Kubernetes object: it needs an apiVersion and a kind")
		return
	}
	pkg, name := r.program.Package, yamldoc.Text(node, "metadata", "name")
	if o.Kind == "CustomResourceDefinition" && pkg.Chart == nil && slices.ContainsFunc(pkg.CRDs, func(c *model.CRD) bool { return c.Name == name }) {
		r.program.InstallsCRDs = true
		return
	}
	root := r.rootType(o, node)
	if root == nil {
		return
	}
	name = cmp.Or(name, strings.TrimSuffix(yamldoc.Text(node, "metadata", "generateName"), "-"), strings.ToLower(o.Kind))
	if namespace := yamldoc.Text(node, "metadata", "namespace"); namespace != "" && r.taken[o.Kind+" "+name] {
		name = namespace + "-" + name
	}
	o.Name = r.unique(o.Kind, name)
	o.Args = r.value(withoutServerFields(node), slot{declared: root, as: root, path: o.Kind, name: o.Name, inCore: o.Core != nil})
	o.Args.Entries = slices.DeleteFunc(o.Args.Entries, func(e Entry) bool { return e.Key == "apiVersion" || e.Key == "kind" })
	r.program.Objects = append(r.program.Objects, o)
}

// rootType finds what declares an object's kind, and returns the type of the whole object.
func (r *reader) rootType(o *Object, node *yaml.Node) *model.Type {
	group, _, _ := strings.Cut(o.APIVersion, "/")
	for _, c := range r.program.Package.CRDs {
		if c.Group != group || c.Kind != o.Kind {
			continue
		}
		i := slices.IndexFunc(c.Versions, func(v *model.Resource) bool { return v.APIVersion() == o.APIVersion })
		if i < 0 {
			r.errorf(yamldoc.Get(node, "apiVersion"), "the SDK has %s, but not in version %s", o.Kind, o.APIVersion)
			return nil
		}
		o.Resource = c.Versions[i]
		root := &model.Type{Kind: model.Object, Open: o.Resource.Type.Open, Fields: slices.Clone(o.Resource.Inputs)}
		root.SortFields()
		return root
	}
	if t := core.Resource(coreGroups[o.APIVersion], o.Kind); t != nil {
		o.Core, t.Shape = t.Shape.Module, nil
		return t
	}
	if !strings.Contains(o.APIVersion, "/") {
		r.errorf(yamldoc.Get(node, "kind"), "Kubernetes has no kind %s in %s", o.Kind, o.APIVersion)
		return nil
	}
	r.diags.Warnf(yamldoc.Pos(r.file, node), "the SDK has no %s in %s, so this object is untyped and unchecked", o.Kind, o.APIVersion)
	return &model.Type{Kind: model.Object, Open: true, Fields: []*model.Field{{Name: "metadata", GoName: "Metadata", Type: core.Metadata()}}}
}
