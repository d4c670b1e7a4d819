package chart

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
	helm "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/subcharts"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/usage"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/helmrender"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// prober learns what a value does by rendering the chart with it. The analysis says which values to try.
type prober struct {
	// ctx ends every rendering, and stop ends it once one of them has passed a limit.
	ctx  context.Context
	stop context.CancelCauseFunc
	// chart is as Helm's loader returns it, and tree has its subcharts resolved.
	chart    *helm.Chart
	tree     *subcharts.Node
	analysis func() *usage.Analysis
	// defaults are the values of every chart of the tree, and user those of this run.
	defaults, user table
	templates      []*template
	// renderings holds a func() *rendering for each set of values tried.
	renderings sync.Map
	cache      helmrender.Cache
	// alone says that the chart is read for its CRDs alone, and takes no values.
	alone bool
	// guesses counts the renderings that were spent on values which no condition pointed to.
	guesses int
	// tolerated are the faults that the chart has with the values of this run, and skip the templates that they end.
	tolerated []helmrender.Fault
	skip      []string
	// standIns are made-up values that a template needs in order to reach its CRDs, which do not depend on them.
	standIns table
}

// rendering is the outcome of one set of values.
type rendering struct {
	cluster helmrender.Cluster
	values  table
	err     error
	faults  []helmrender.Fault
	// documents are by Helm's path of the template.
	documents map[string][]document
	folders   []helm.CRD
}

func (p *prober) render(values table) *rendering { return p.renderFor(helmrender.Cluster{}, values) }

// renderFor fails where the values make the chart fail in a way that those of this run do not.
func (p *prober) renderFor(cluster helmrender.Cluster, values table) *rendering {
	r := p.renderLeniently(cluster, values, "")
	for _, fault := range r.faults {
		if !p.tolerates(fault) {
			return &rendering{err: errors.New(fault.Message)}
		}
	}
	return r
}

// renderLeniently goes on past the faults of every template but strict.
func (p *prober) renderLeniently(cluster helmrender.Cluster, values table, strict string) *rendering {
	all := loader.MergeMaps(p.standIns, values)
	key, _ := json.Marshal([]any{cluster, all, strict})
	once, _ := p.renderings.LoadOrStore(string(key), sync.OnceValue(func() *rendering {
		enabled := subcharts.Clone(p.chart)
		manifests, faults, err := cluster.RenderLeniently(p.ctx, enabled, all, helmrender.Leniency{Strict: strict, Skip: p.skip, Cache: &p.cache})
		if limit, passed := errors.AsType[*helmrender.LimitError](err); passed {
			p.stop(diag.Diagnostic{
				Pos:     diag.Pos{File: strings.TrimSuffix(displayed(p.tree.Dir, limit.Template), "/"), Line: limit.Line},
				Message: "the chart does not render: " + limit.Cause,
			})
		}
		if err != nil {
			return &rendering{err: err}
		}
		r := &rendering{cluster: cluster, values: values, faults: faults, documents: map[string][]document{}, folders: enabled.CRDObjects()}
		for path, text := range manifests {
			r.documents[path] = slices.DeleteFunc(split(path, text), func(d document) bool { return onlyComments(d.text) })
		}
		return r
	}))
	return once.(func() *rendering)()
}

// maxTrials bounds the renderings that one question may cost.
const maxTrials = 24

// try renders base with each setting, side by side.
func (p *prober) try(base table, settings []model.Setting) []*rendering {
	results := make([]*rendering, min(len(settings), maxTrials))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range results {
		group.Go(func() error {
			results[i] = p.render(with(base, settings[i].Path, settings[i].Value))
			return nil
		})
	}
	_ = group.Wait()
	return results
}

func onlyComments(text string) bool {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			return false
		}
	}
	return true
}

// crds returns the CRDs of one template.
func (r *rendering) crds(path string) []document { return onlyCRDs(r.documents[path]) }

// sources names each CRD of a template and each file of a crds/ folder.
func (r *rendering) sources() (names []string) {
	for path := range r.documents {
		for _, d := range r.crds(path) {
			names = append(names, d.name)
		}
	}
	for _, file := range r.folders {
		names = append(names, file.Filename)
	}
	return names
}

// count returns the number of rendered objects that match.
func (r *rendering) count(match func(document) bool) (n int) {
	for _, documents := range r.documents {
		for _, d := range documents {
			if match(d) {
				n++
			}
		}
	}
	return n
}

// files returns the CRDs, for the CRD reader.
func (r *rendering) files(display string) (files []yamldoc.File) {
	for _, file := range r.folders {
		files = append(files, yamldoc.File{Name: displayed(display, filepath.ToSlash(file.Filename)), Data: file.File.Data})
	}
	for _, path := range slices.Sorted(maps.Keys(r.documents)) {
		if crds := r.crds(path); len(crds) > 0 {
			files = append(files, yamldoc.File{Name: displayed(display, path) + " (rendered)", Data: join(crds), Rendered: true})
		}
	}
	return files
}

// displayed turns Helm's path of a file, which starts with the chart's name, into the one for messages.
func displayed(display, helmPath string) string {
	_, inside, _ := strings.Cut(helmPath, "/")
	return display + "/" + inside
}
