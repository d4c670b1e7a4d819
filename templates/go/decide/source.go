package decide

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
)

// Source is where a chart comes from: an Archive among the assets, or else a Chart, which may be a name in Repo.
type Source struct {
	Archive, Chart, Repo, Version string
	// OtherChart and OtherVersion say that the program names another than the SDK's.
	OtherChart, OtherVersion bool
}

// Other reports whether the SDK's own knowledge of the chart's CRDs does not apply.
func (s Source) Other() bool { return s.OtherChart || s.OtherVersion }

// Locate completes the Chart, Repo and Version that a program has asked for, if any.
func (p *Plan) Locate(asked Source, values Tree) (Source, error) {
	s := asked
	s.OtherChart = asked.Chart != "" && asked.Chart != p.Chart && asked.Chart != p.Name
	s.OtherVersion = asked.Version != "" && strings.TrimPrefix(asked.Version, "v") != strings.TrimPrefix(p.Version, "v")
	s.Version = cmp.Or(asked.Version, p.Version)
	addressed := p.Chart != "" || asked.Repo != "" || s.OtherChart
	switch _, unkept := enabled(p.Rendered, values); {
	case s.Other() && !addressed:
		return s, fmt.Errorf("this SDK holds chart %s %s and has no address to fetch %s from. "+
			"Generate it from that version, or set HelmOptions.RepositoryOpts.Repo or HelmOptions.Chart", p.Name, p.Version, asked.Version)
	case !s.Other() && (p.Apart != "" || unkept || !addressed):
		return Source{Archive: cmp.Or(p.Apart, p.Archive), Version: s.Version}, nil
	case asked.Repo != "" && p.Repo == "":
		s.Chart = cmp.Or(asked.Chart, p.Name)
	case asked.Chart == "" || asked.Chart == p.Name && p.Repo == "":
		s.Chart = p.Chart
	}
	if !strings.ContainsAny(asked.Chart, `/\`) {
		s.Repo = cmp.Or(asked.Repo, p.Repo)
	}
	return s, nil
}

// Assumed returns the CRDs that Helm will write as far as the plan knows, for a chart that renders only in Helm.
func (p *Plan) Assumed(source Source, values Tree, deleteCRDs bool) (crds []*CRD, err error) {
	names, unkept := enabled(p.Rendered, values)
	if source.Other() && unkept && !deleteCRDs {
		return nil, fmt.Errorf("Helm would delete this chart's CRDs with the release, and every object of their kinds; the SDK prevents that "+ //nolint:staticcheck // Helm is a name.
			"only for its own copy of %s %s. Generate it from the chart that you want, or accept that with HelmOptions.DeleteCrds", p.Name, p.Version)
	}
	var outlines map[string]Outline
	if data, readErr := fs.ReadFile(p.assets, "outlines.json"); !source.Other() && !errors.Is(readErr, fs.ErrNotExist) {
		err = errors.Join(readErr, json.Unmarshal(data, &outlines))
	}
	for _, name := range names {
		crds = append(crds, &CRD{Metadata: Metadata{Name: name, Annotations: map[string]string{KeepKey: "keep"}}, Outline: outlines[name]})
	}
	return crds, err
}

const crdKind = "CustomResourceDefinition"

// RenderedCRDs returns the CRDs among a release's objects that Helm will upgrade.
func RenderedCRDs(objects []Tree) ([]*CRD, error) {
	return crdsIn(objects, func(crd Tree) bool { return crd.HookEvents() == "" })
}

// AppliedCRDs returns the CRDs that the whole chart has beyond a release's objects. They are for the install to apply.
func AppliedCRDs(whole, objects []Tree) ([]*CRD, error) {
	return crdsIn(whole, func(crd Tree) bool {
		return !slices.ContainsFunc(objects, func(o Tree) bool {
			return o.Text("kind") == crdKind && o.Text("metadata", "name") == crd.Text("metadata", "name")
		})
	})
}

func crdsIn(objects []Tree, match func(Tree) bool) (crds []*CRD, err error) {
	for _, object := range objects {
		if object.Text("kind") != crdKind || !match(object) {
			continue
		}
		data, err := json.Marshal(object.Root)
		if err != nil {
			return nil, err
		}
		c, err := ParseCRD(data)
		if err != nil {
			return nil, err
		}
		crds = append(crds, c)
	}
	return crds, nil
}
