// Package compat_test holds `crd2sdk diff` against apidiff, run on the two generated Go SDKs.
package compat_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/txtar"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/gen/compat"
	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/tests/internal/corpus"
	"github.com/crd2sdk/crd2sdk/tests/internal/goapi"
)

func TestRuleCases(t *testing.T) {
	paths, _ := filepath.Glob("../../gen/compat/testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no cases")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			files, err := txtar.FS(archive)
			if err != nil {
				t.Fatal(err)
			}
			dir := t.TempDir()
			if err := os.CopyFS(dir, files); err != nil {
				t.Fatal(err)
			}
			holdAgainstAPIDiff(t, dir+"/old", dir+"/new")
		})
	}
}

func TestHistory(t *testing.T) {
	dir := corpus.Dir(t)
	for _, step := range [][2]string{
		{"cert-manager-1.5/chart", "cert-manager-1.15/chart"}, {"cert-manager-1.15/chart", "cert-manager/chart"},
		{"cert-manager/chart", "cert-manager-1.15/chart"}, {"traefik-2.2/crds", "traefik/crds"},
	} {
		t.Run(step[0]+" to "+step[1], func(t *testing.T) {
			t.Log(holdAgainstAPIDiff(t, filepath.Join(dir, step[0]), filepath.Join(dir, step[1])), "incompatible changes")
		})
	}
}

func generate(t *testing.T, input string, options gen.Options) (*gen.SDK, *apidiff.Module) {
	cfg := &config.Config{Name: "sdk", Go: config.Go{Out: t.TempDir(), Module: goapi.Module}}
	cfg.SetInput(input)
	result, err := gen.Generate(t.Context(), cfg, options)
	if err != nil {
		t.Fatal(err)
	}
	return result.SDK, goapi.Load(t, cfg.Go.Out)
}

// holdAgainstAPIDiff checks that a breaking finding at the right path accounts for each incompatible change, and
// that diff claims no change in Go that apidiff does not see. It returns the number of incompatible changes.
func holdAgainstAPIDiff(t *testing.T, before, after string) (count int) {
	old, oldAPI := generate(t, before, gen.Options{})
	next, nextAPI := generate(t, after, gen.Options{Names: old.Names})
	report := compat.Compare(old.Package, next.Package)
	var broken []string
	claimsGo := false
	for _, f := range report.Findings {
		if f.Breaking {
			broken = append(append(broken, f.Path), f.Also...)
		}
		claimsGo = claimsGo || slices.Contains([]compat.Rule{compat.GoTypeChanged, compat.GoNameRemoved, compat.ReferenceChanged}, f.Rule)
	}
	// Where two types become one, apidiff speaks of the one by either name.
	owners := ownersOf(old.Package)
	for name, more := range ownersOf(next.Package) {
		owners[name] = append(owners[name], more...)
	}
	for folder, messages := range goapi.Incompatible(oldAPI, nextAPI) {
		for _, message := range messages {
			if count++; !owners.explain(folder, message, broken) {
				t.Errorf("diff misses, in package %q: %s", folder, message)
			}
		}
	}
	if claimsGo && count == 0 {
		t.Error("apidiff sees no incompatible change")
	}
	if t.Failed() {
		t.Logf("the report:\n%s", report.Text())
	}
	return count
}

// owner is a place of the old SDK that has Go names.
type owner struct {
	path string
	// object has its fields, if it has any.
	object *model.Type
}

// owners leads from "<folder>.<name>" to the places that need the name. The empty name is the package's.
type owners map[string][]owner

func ownersOf(pkg *model.Package) owners {
	all := owners{}
	add := func(m *model.Module, o owner, names ...string) {
		for _, name := range append(names, "") {
			all[m.Path+"."+name] = append(all[m.Path+"."+name], o)
		}
	}
	add(pkg.Root, owner{"CRDs", &model.Type{}}, "CRDs")
	if pkg.Chart != nil {
		add(pkg.Root, owner{"values", pkg.Chart.Values}, pkg.Chart.Component)
	}
	for _, m := range append([]*model.Module{pkg.Root}, pkg.Modules...) {
		prefix := ""
		if m.Group != "" {
			prefix = m.Group + "/" + m.Version + "/"
		}
		for _, r := range m.Resources {
			add(m, owner{prefix + r.CRD.Kind, r.Type}, r.Name, r.StateName, r.PatchName, r.Name+"Exists")
		}
		for _, p := range m.Paths {
			leaf := p.Field.Type.Leaf()
			// The options and status of a release come and go with the chart.
			o := owner{prefix + strings.Replace(p.Text, "component.", "values.", 1), leaf}
			add(m, o, append(slices.Clone(leaf.Constants), leaf.Name)...)
			if leaf.Shape != nil {
				add(leaf.Shape.Module, o, leaf.Shape.Name)
			}
		}
	}
	return all
}

var (
	// A message starts like "WidgetSpecArgs.Size:" or "(*Widget).Ref:".
	subject = regexp.MustCompile(`^\(?\*?(\w*)\)?(?:\.(\w+))?`)
	affix   = regexp.MustCompile(`(Args|Ptr|Array|Map|Input|Output)$|^(New|Get)`)
	version = regexp.MustCompile(`/v\d[^/]*`)
)

// explain reports whether a finding lies at or above a place that has the message's subject, or at the very field
// that the message names.
func (all owners) explain(folder, message string, broken []string) bool {
	m := subject.FindStringSubmatch(message)
	name, member := m[1], m[2]
	candidates := slices.Clone(all[folder+"."+name])
	for affix.MatchString(name) {
		name = affix.ReplaceAllString(name, "")
		candidates = append(candidates, all[folder+"."+name]...)
	}
	for _, o := range candidates {
		paths := []string{o.path, version.ReplaceAllString(o.path, "")}
		if i := slices.IndexFunc(o.object.Fields, func(f *model.Field) bool { return f.GoName == member }); i >= 0 {
			paths = append(paths, o.path+"."+o.object.Fields[i].Name, o.path+`["`+o.object.Fields[i].Name+`"]`)
		}
		for _, path := range paths {
			if slices.ContainsFunc(broken, func(at string) bool {
				rest, below := strings.CutPrefix(path, at)
				return below && (rest == "" || strings.ContainsAny(rest[:1], "./["))
			}) {
				return true
			}
		}
	}
	return false
}
