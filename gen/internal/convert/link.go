package convert

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/internal/order"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// Ref is a call such as issuer.Ref().
type Ref struct {
	Target *Object
	model.Reference
}

// linker orders the objects by what they need.
type linker struct {
	*reader
	byID map[identity]*Object
	// placed is false for an object whose needs are being placed, and true once it is in the program.
	placed map[*Object]bool
}

// link makes each object follow its namespace, its CRD and the objects that it points at.
func (r *reader) link() {
	l := &linker{reader: r, byID: map[identity]*Object{}, placed: map[*Object]bool{}}
	objects := r.program.Objects
	for _, o := range objects {
		if first := l.byID[o.id]; first != nil {
			r.diags.Warnf(o.pos, "%s %s is also at %s; two resources would manage the one object", o.Kind, o.id.name, first.pos)
		} else if o.id.name != "" {
			l.byID[o.id] = o
		}
	}
	slices.SortStableFunc(objects, func(a, b *Object) int {
		return order.TrueFirst(a.APIVersion == "v1" && a.Kind == "Namespace", b.APIVersion == "v1" && b.Kind == "Namespace")
	})
	r.program.Objects = nil
	for _, o := range objects {
		l.place(o)
	}
}

func (l *linker) place(o *Object) {
	if _, seen := l.placed[o]; seen {
		return
	}
	l.placed[o] = false
	l.depend(o, l.byID[identity{kind: "Namespace", name: o.id.namespace}])
	if o.Resource != nil {
		l.depend(o, l.byID[identity{group: "apiextensions.k8s.io", kind: "CustomResourceDefinition", name: o.Resource.CRD.Name}])
		l.references(o, o.Args)
	}
	l.placed[o] = true
	l.program.Objects = append(l.program.Objects, o)
}

// use puts target into the program and names it. It returns false if that would close a circle.
func (l *linker) use(target *Object) bool {
	if l.place(target); l.placed[target] && target.Variable == "" {
		target.Variable = l.unique("variable", variableName(target), "")
	}
	return l.placed[target]
}

func (l *linker) depend(o, target *Object) {
	if target != nil && l.use(target) && !slices.Contains(o.DependsOn, target) {
		o.DependsOn = append(o.DependsOn, target)
	}
}

// references links the values below v that point at other objects of the input.
func (l *linker) references(o *Object, v *Value) {
	for _, child := range v.children() {
		l.references(o, child)
	}
	if len(v.Type.Targets) == 0 {
		return
	}
	written := map[string]string{}
	for _, entry := range v.Entries {
		written[entry.Key] = entry.Value.Literal.Text()
	}
	target := l.target(o, v.Type, written)
	if target == nil {
		return
	}
	// A field that Ref() would add is a change to the object, and some operators act on that.
	i := slices.IndexFunc(target.Resource.References, func(ref model.Reference) bool {
		returned := map[string]string{ref.Name: target.id.name}
		if maps.Copy(returned, ref.Fixed); ref.Namespace != "" {
			returned[ref.Namespace] = target.id.namespace
		}
		return ref.Shape == v.Type.Shape && maps.Equal(returned, written) && (ref.Namespace == "" || target.id.namespace != "")
	})
	if i < 0 {
		l.depend(o, target)
	} else if l.use(target) {
		v.Ref, v.Entries = &Ref{Target: target, Reference: target.Resource.References[i]}, nil
	}
}

// target returns the object that a reference of type t in o points at, or nil.
func (l *linker) target(o *Object, t *model.Type, written map[string]string) *Object {
	said := func(key string) string {
		if value, found := written[key]; found || t.Field(key) == nil {
			return value
		}
		return t.Field(key).Default.Text()
	}
	group := cmp.Or(said("group"), said("apiGroup"), groupOf(said("apiVersion")))
	for _, c := range t.Targets {
		id := identity{group: cmp.Or(group, c.Group), kind: cmp.Or(said("kind"), c.Kind), name: written["name"]}
		if c.Namespaced {
			id.namespace = cmp.Or(written["namespace"], o.id.namespace)
		}
		if target := l.byID[id]; target != nil && target.Resource != nil && target.Resource.CRD == c {
			return target
		}
	}
	return nil
}

// variableName turns an Issuer named lets-encrypt into letsEncryptIssuer. No keyword or package has such a name.
func variableName(o *Object) string {
	words := strings.FieldsFunc(strings.ToLower(o.Name)+" "+o.Kind, func(r rune) bool { return !isAlphanumeric(r) })
	if len(words) < 2 || words[0][0] <= '9' {
		words = append([]string{"the"}, words...)
	}
	for i, word := range words[1:] {
		words[i+1] = strings.ToUpper(word[:1]) + word[1:]
	}
	return strings.Join(words, "")
}
