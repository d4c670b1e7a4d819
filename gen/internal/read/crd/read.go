// Package crd reads CustomResourceDefinitions, v1 and v1beta1, out of any YAML or JSON. Start at [Read].
package crd

import (
	"bytes"
	"cmp"
	"path"
	"runtime"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/sync/errgroup"

	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// Read returns the CRDs in files, sorted by name. It opens lists and passes over all other objects.
// A kind may be defined more than once only if its definitions agree.
func Read(files []yamldoc.File, diags *diag.List) []*model.CRD {
	found := make([][]*model.CRD, len(files))
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, file := range files {
		workers.Go(func() error {
			for _, document := range yamldoc.Parse(file.Name, file.Data, diags) {
				found[i] = append(found[i], definitionsIn(file, document, diags)...)
			}
			return nil
		})
	}
	_ = workers.Wait() // Problems go to diags.

	all := slices.Concat(found...)
	slices.SortFunc(all, func(a, b *model.CRD) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), bytes.Compare(a.Manifest, b.Manifest),
			strings.Compare(a.Pos.File, b.Pos.File), cmp.Compare(a.Pos.Line, b.Pos.Line))
	})
	first := map[[2]string]*model.CRD{}
	return slices.DeleteFunc(all, func(c *model.CRD) bool {
		other, repeated := first[[2]string{c.Group, c.Kind}]
		if !repeated {
			first[[2]string{c.Group, c.Kind}] = c
		} else if !bytes.Equal(specOf(c), specOf(other)) {
			diags.Errorf(c.Pos, "%s in group %s is defined differently at %s; pass only one of the two", c.Kind, c.Group, other.Pos)
		}
		return repeated
	})
}

func definitionsIn(file yamldoc.File, document *yaml.Node, diags *diag.List) (found []*model.CRD) {
	for _, object := range yamldoc.Objects(document) {
		if yamldoc.Text(object, "kind") != definitionKind {
			continue
		}
		if c := readDefinition(file.Name, object, diags); c != nil {
			c.Rendered = file.Rendered
			found = append(found, c)
		}
	}
	return found
}

// Select keeps the groups, kinds and versions that the patterns name. A pattern that matches nothing is an error.
func Select(crds []*model.CRD, selection config.Select, diags *diag.List) []*model.CRD {
	groups, kinds, versions := newFilter("group", selection.Groups), newFilter("kind", selection.Kinds), newFilter("version", selection.Versions)
	var kept []*model.CRD
	for _, c := range crds {
		inGroup, ofKind := groups.keeps(c.Group), kinds.keeps(c.Kind)
		c.Versions = slices.DeleteFunc(c.Versions, func(r *model.Resource) bool { return !versions.keeps(r.Version) })
		if inGroup && ofKind && (len(c.Versions) > 0 || len(selection.Versions) == 0) {
			kept = append(kept, c)
		}
	}
	for _, f := range []*filter{groups, kinds, versions} {
		if !selection.Lenient {
			f.reportUnused(diags)
		}
	}
	return kept
}

type filter struct {
	what     string
	patterns []string
	used     map[string]bool
	seen     []string
}

func newFilter(what string, patterns []string) *filter {
	return &filter{what: what, patterns: patterns, used: map[string]bool{}}
}

func (f *filter) keeps(name string) bool {
	f.seen = append(f.seen, name)
	kept := len(f.patterns) == 0
	for _, pattern := range f.patterns {
		if matched, _ := path.Match(pattern, name); matched {
			f.used[pattern], kept = true, true
		}
	}
	return kept
}

func (f *filter) reportUnused(diags *diag.List) {
	const shown = 20
	for _, pattern := range f.patterns {
		if !f.used[pattern] {
			names := slices.Compact(slices.Sorted(slices.Values(f.seen)))
			if len(names) > shown {
				names = append(names[:shown], "...")
			}
			if len(names) == 0 {
				diags.Errorf(diag.Pos{}, "no %s matches %q", f.what, pattern)
			} else {
				diags.Errorf(diag.Pos{}, "no %s matches %q; the CRDs have %s", f.what, pattern, strings.Join(names, ", "))
			}
		}
	}
}
