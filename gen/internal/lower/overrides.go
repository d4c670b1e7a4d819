package lower

import (
	"errors"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/internal/core"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// valuesRoot opens the path of a chart value.
const valuesRoot = "values"

func applyOverride(pkg *model.Package, o config.Override, diags *diag.List) {
	if o.Group != "" {
		namePackage(pkg, o, diags)
		return
	}
	for _, name := range []string{o.Name, o.Field} {
		if name != "" && (!token.IsIdentifier(name) || !token.IsExported(name)) {
			diags.Errorf(o.Pos, "override %s: %q is not an exported Go name", o.Path, name)
			return
		}
	}
	if o.Type != "" && core.Type(o.Type) == nil {
		diags.Errorf(o.Pos, `override %s: unknown type %q; use string, integer, number, boolean, int-or-string, any or a core type such as core/v1.Probe, perhaps behind [] or map[string]`, o.Path, o.Type)
		return
	}
	if o.Add && !addValue(pkg, o, diags) {
		return
	}
	for _, trail := range resolve(pkg, o.Path, o.Pos, diags) {
		// What the configuration changes is no longer the core type that a reader took it for.
		for _, parent := range trail[:len(trail)-1] {
			parent.Type.Leaf().Shape = nil
		}
		f := trail[len(trail)-1]
		if o.Type != "" {
			f.Type = core.Type(o.Type)
		}
		if o.Field != "" {
			f.GoName, f.Type.Pos = o.Field, o.Pos
		}
		switch leaf := f.Type.Leaf(); {
		case o.Name == "":
		case leaf.Recurs != nil:
			diags.Errorf(o.Pos, "override %s: the schema recurs here; name the object that it repeats", o.Path)
		case leaf.Kind != model.Object && len(leaf.Enum) == 0:
			diags.Errorf(o.Pos, "override %s: only an object or an enum has a type to name, and this is of type %s", o.Path, f.Type.Kind)
		default:
			leaf.Name, leaf.Named, leaf.Shape, leaf.Pos = o.Name, true, nil, o.Pos
		}
	}
}

// namePackage records the name that the configuration chooses for a group's package. Naming checks it.
func namePackage(pkg *model.Package, o config.Override, diags *diag.List) {
	var groups []string
	for _, c := range pkg.CRDs {
		groups = append(groups, c.Group)
	}
	if !slices.Contains(groups, o.Group) {
		diags.Errorf(o.Pos, "override: there is no group %s%s", o.Group, diag.Suggest(o.Group, groups))
		return
	}
	pkg.ChosenPackages = append(pkg.ChosenPackages, model.ChosenPackage{Group: o.Group, Name: o.Package, Pos: o.Pos})
}

// addValue declares a chart value, and the objects on the way to it, unless they exist.
func addValue(pkg *model.Package, o config.Override, diags *diag.List) bool {
	root, steps, err := parsePath(o.Path)
	if err != nil || root != valuesRoot || pkg.Chart == nil || slices.Contains(steps, "") {
		diags.Errorf(o.Pos, `override %s: only a value of a chart can be added, as in "values.a.b"`, o.Path)
		return false
	}
	t := pkg.Chart.Values
	for i, step := range steps {
		if t.Kind != model.Object || t.Recurs != nil {
			diags.Errorf(o.Pos, "override %s: %s is no object with fields, so none can be added; change its type instead", o.Path, steps[i-1])
			return false
		}
		if t.Field(step) == nil {
			t.Fields = append(t.Fields, &model.Field{
				Name: step, Type: &model.Type{Kind: model.Object, Pos: o.Pos}, Description: "The chart's `" + step + "` value.", Undocumented: true,
			})
			t.SortFields()
		}
		t = t.Field(step).Type.Leaf()
	}
	return true
}

// resolve returns the fields along a path, for each version that has it. A path that matches nothing is an error.
func resolve(pkg *model.Package, path string, pos diag.Pos, diags *diag.List) (trails [][]*model.Field) {
	root, steps, err := parsePath(path)
	if err != nil {
		diags.Errorf(pos, "path %q: %v", path, err)
		return nil
	}
	missing := "there is no " + root
	for _, t := range rootsNamed(pkg, root) {
		var trail []*model.Field
		for _, step := range steps {
			f := t.Field(step)
			if f == nil {
				missing = "there is no field " + strconv.Quote(step)
				break
			}
			trail = append(trail, f)
			t = f.Type.Leaf()
		}
		if len(trail) == len(steps) {
			trails = append(trails, trail)
		}
	}
	if len(trails) == 0 {
		diags.Errorf(pos, "path %s matches nothing: %s", path, missing)
	}
	return trails
}

func rootsNamed(pkg *model.Package, name string) (roots []*model.Type) {
	if name == valuesRoot && pkg.Chart != nil && pkg.Chart.Values != nil {
		return []*model.Type{pkg.Chart.Values}
	}
	for _, c := range pkg.CRDs {
		for _, r := range c.Versions {
			if name == c.Kind || name == c.Group+"/"+c.Kind || name == r.APIVersion()+"/"+c.Kind {
				roots = append(roots, r.Type)
			}
		}
	}
	return roots
}

// parsePath splits `example.com/v1/Kind.a["b.c"]` into its root and its steps.
func parsePath(path string) (root string, steps []string, err error) {
	beforeKeys, _, _ := strings.Cut(path, "[")
	kindStart := strings.LastIndex(beforeKeys, "/") + 1
	rootEnd := strings.IndexAny(path[kindStart:], ".[")
	if rootEnd < 0 {
		return "", nil, errors.New(`it must name a field, as in "values.image" or "Kind.spec"`)
	}
	root, rest := path[:kindStart+rootEnd], path[kindStart+rootEnd:]
	for rest != "" {
		if quoted, isKey := strings.CutPrefix(rest, "["); isKey {
			literal, err := strconv.QuotedPrefix(quoted)
			if err != nil || !strings.HasPrefix(quoted[len(literal):], "]") {
				return "", nil, errors.New(`brackets hold a quoted key, as in ["a.b"]; lists and maps add nothing to a path`)
			}
			step, _ := strconv.Unquote(literal)
			steps, rest = append(steps, step), quoted[len(literal)+1:]
			continue
		}
		end := strings.IndexAny(rest[1:]+".", ".[") + 1
		steps, rest = append(steps, rest[1:end]), rest[end:]
	}
	return root, steps, nil
}
