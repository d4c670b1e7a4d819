// Package convert turns manifests into a program that uses an SDK. [Read] checks them against the model and gives
// a typed [Program], which a printer such as [Go] writes out.
package convert

import (
	"bytes"
	"cmp"
	"maps"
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
	// Objects has namespaces first, each object after those that it needs, and otherwise the order read.
	Objects []*Object
	// Secrets are the values that the program takes from the stack's configuration.
	Secrets []Secret
}

// Object is one resource. It is of a kind of the SDK, or a core one, or else untyped.
type Object struct {
	// Name is unique among the program's objects of this kind.
	Name             string
	APIVersion, Kind string
	Resource         *model.Resource
	// Core is the package that has New<Kind>.
	Core *model.Module
	// Args has the metadata and the other fields, less apiVersion, kind and status.
	Args *Value

	// Variable is set if a later object uses this one. It is unique, in camel case, and ends in a capitalised word.
	Variable string
	// DependsOn are the objects that this one needs, less those that a [Value.Ref] leads to.
	DependsOn []*Object
	// FormerURN is the resource of the stack that this one takes over, from after the URN's stack and project.
	FormerURN string
	// ImportID names the running object that this resource adopts.
	ImportID string
	// SecretMetadata makes the output "metadata" a secret, since a running object may have its secrets in an annotation too.
	SecretMetadata bool

	// pos is where the input has the object, and id what the cluster will call it.
	pos diag.Pos
	id  identity
}

// identity is the same for all versions of an object. Its namespace is as written, and so may be empty.
type identity struct{ group, kind, namespace, name string }

func identityOf(node *yaml.Node) identity {
	return identity{
		group: groupOf(yamldoc.Text(node, "apiVersion")), kind: yamldoc.Text(node, "kind"),
		namespace: yamldoc.Text(node, "metadata", "namespace"), name: yamldoc.Text(node, "metadata", "name"),
	}
}

func groupOf(apiVersion string) string {
	if group, _, found := strings.Cut(apiVersion, "/"); found {
		return group
	}
	return ""
}

// Read returns the program that creates the objects in files, or takes them over. Problems go to diags.
func Read(pkg *model.Package, files []yamldoc.File, running Running, diags *diag.List) *Program {
	r := newReader(&Program{Package: pkg}, diags)
	r.stack = readStack(running.State, diags)
	nodes := make([][]*yaml.Node, len(files))
	for i, file := range files {
		for _, document := range yamldoc.Parse(file.Name, file.Data, diags) {
			nodes[i] = append(nodes[i], yamldoc.Objects(document)...)
			r.copies.learn(document)
		}
	}
	for i, file := range files {
		r.file = file.Name
		for _, node := range nodes[i] {
			r.object(node)
		}
	}
	p := r.program
	if len(p.Objects) == 0 && !p.InstallsCRDs && diags.Err() == nil {
		diags.Errorf(diag.Pos{File: r.file}, "there is no object to convert")
	}
	r.carryOver(running)
	r.link()
	return p
}

type reader struct {
	program *Program
	diags   *diag.List
	file    string
	// taken holds the resource names, variables and configuration keys so far.
	taken    map[string]bool
	findings []Finding
	copies   copies
	stack    *stack
}

func newReader(program *Program, diags *diag.List) *reader {
	return &reader{program: program, diags: diags, taken: map[string]bool{}}
}

func (r *reader) errorf(at *yaml.Node, format string, args ...any) {
	r.diags.Errorf(yamldoc.Pos(r.file, at), format, args...)
}

func (r *reader) warnf(at *yaml.Node, format string, args ...any) {
	r.diags.Warnf(yamldoc.Pos(r.file, at), format, args...)
}

// unique returns name, or name with a number behind separator if it is taken in its space.
func (r *reader) unique(space, name, separator string) string {
	given := name
	for n := 2; r.taken[space+" "+given]; n++ {
		given = name + separator + strconv.Itoa(n)
	}
	r.taken[space+" "+given] = true
	return given
}

func (r *reader) object(node *yaml.Node) {
	o := &Object{APIVersion: yamldoc.Text(node, "apiVersion"), Kind: yamldoc.Text(node, "kind"), pos: yamldoc.Pos(r.file, node), id: identityOf(node)}
	if o.APIVersion == "" || o.Kind == "" {
		r.errorf(node, "this is no Kubernetes object: it needs an apiVersion and a kind")
		return
	}
	if r.installedBySDK(o, node) {
		r.program.InstallsCRDs = true
		return
	}
	root := r.rootType(o, node)
	if root == nil {
		return
	}
	name := cmp.Or(o.id.name, strings.TrimSuffix(yamldoc.Text(node, "metadata", "generateName"), "-"), strings.ToLower(o.Kind))
	if o.id.namespace != "" && r.taken[o.Kind+" "+name] {
		name = o.id.namespace + "-" + name
	}
	o.Name = r.unique(o.Kind, name, "-")
	// A status that came from a server is the operator's. Any other is the user's, who should hear that it goes.
	if status := yamldoc.Get(node, "status"); status != nil && len(status.Content) > 0 && yamldoc.Get(node, "metadata", "uid") == nil {
		r.warnf(status, "%s.status is left out", o.Kind)
	}
	o.Args = r.value(withoutServerFields(node), slot{declared: root, as: root, path: o.Kind, name: o.Name, builtIn: o.Core != nil})
	o.Args.Entries = slices.DeleteFunc(o.Args.Entries, func(e Entry) bool { return e.Key == "apiVersion" || e.Key == "kind" })
	r.program.Objects = append(r.program.Objects, o)
}

// installedBySDK reports whether the object is a CRD that the SDK's own call installs. One that the stack has stays a
// resource of its own, because Pulumi would otherwise delete it, and with it every object of its kind.
func (r *reader) installedBySDK(o *Object, node *yaml.Node) bool {
	pkg := r.program.Package
	i := slices.IndexFunc(pkg.CRDs, func(c *model.CRD) bool { return c.Name == o.id.name })
	if o.Kind != "CustomResourceDefinition" || pkg.Chart != nil || i < 0 || len(r.stack.named(o.id)) > 0 {
		return false
	}
	if spec := yamldoc.Get(node, "spec"); spec == nil || !bytes.Contains(pkg.CRDs[i].Manifest, yamldoc.JSON(spec)) {
		r.warnf(node, "the program installs the SDK's own %s, from %s, which differs from this one", o.id.name, pkg.CRDs[i].Pos)
	}
	return true
}

// rootType finds what declares an object's kind, and returns the type of the whole object.
func (r *reader) rootType(o *Object, node *yaml.Node) *model.Type {
	for _, c := range r.program.Package.CRDs {
		if c.Group != o.id.group || c.Kind != o.Kind {
			continue
		}
		i := slices.IndexFunc(c.Versions, func(v *model.Resource) bool { return v.APIVersion() == o.APIVersion })
		if i < 0 {
			r.errorf(yamldoc.Get(node, "apiVersion"), "the SDK has %s, but not in version %s", o.Kind, o.APIVersion)
			return nil
		}
		if o.Resource = c.Versions[i]; !c.Namespaced {
			o.id.namespace = ""
		}
		root := &model.Type{Kind: model.Object, Open: o.Resource.Type.Open, Fields: slices.Clone(o.Resource.Inputs)}
		root.SortFields()
		return root
	}
	kinds := core.Kinds(o.APIVersion)
	if shape := kinds[o.Kind]; shape != nil {
		o.Core = shape.Module
		return &model.Type{Kind: model.Object, Fields: slices.DeleteFunc(slices.Clone(shape.Type.Fields), func(f *model.Field) bool { return f.Name == "status" })}
	}
	suggestion := diag.Suggest(o.Kind, slices.Sorted(maps.Keys(kinds)))
	if o.id.group == "" {
		r.errorf(yamldoc.Get(node, "kind"), "Kubernetes has no kind %s in %s%s", o.Kind, o.APIVersion, suggestion)
		return nil
	}
	r.warnf(node, "the SDK has no %s in %s, so this object is untyped and unchecked%s", o.Kind, o.APIVersion, suggestion)
	return &model.Type{Kind: model.Object, Open: true, Fields: []*model.Field{{Name: "metadata", GoName: "Metadata", Type: core.Metadata()}}}
}
