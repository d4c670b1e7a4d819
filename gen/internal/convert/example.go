package convert

import "github.com/crd2sdk/crd2sdk/gen/model"

// Example returns a first program for an SDK's README: it installs the operator, and creates the resource that
// needs the fewest fields, with placeholders in them.
func Example(pkg *model.Package) *Program {
	p := &Program{Package: pkg, InstallsCRDs: len(pkg.Install.Extra) > 0}
	if pkg.Chart != nil {
		p.Values = &Value{Type: pkg.Chart.Values}
	}
	var simplest *Object
	for _, module := range pkg.Modules {
		for _, r := range module.Resources {
			args := placeholder(r.Type)
			if r.Deprecated == "" && (simplest == nil || args.size() < simplest.Args.size()) {
				simplest = &Object{Name: "example", APIVersion: r.APIVersion(), Kind: r.CRD.Kind, Resource: r, Args: args}
			}
		}
	}
	if simplest != nil {
		p.Objects = []*Object{simplest}
	}
	return p
}

func placeholder(t *model.Type) *Value {
	v := &Value{Type: t}
	switch t.Kind {
	case model.Any:
		v.Type, v.Literal = &model.Type{Kind: model.String}, `"example"`
	case model.Object:
		fields := t.Fields
		if t.Shape.IsCore() {
			fields = t.Shape.Type.Fields
		}
		for _, f := range fields {
			if f.Required || t.Shape == nil && f.Name == "spec" {
				v.Entries = append(v.Entries, Entry{Key: f.Name, Field: f, Value: placeholder(f.Type)})
			}
		}
	default:
		v.Literal = map[model.Kind]model.Literal{model.String: `"example"`, model.Int: "1", model.Number: "1", model.Bool: "true"}[t.Kind]
		if len(t.Enum) > 0 {
			v.Literal, v.Constant = t.Enum[0], t.Constants[0]
		}
	}
	return v
}

func (v *Value) size() int {
	size := 1
	for _, entry := range v.Entries {
		size += entry.Value.size()
	}
	return size
}
