package chart

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
	"helm.sh/helm/v4/pkg/chart/common/util"

	helm "helm.sh/helm/v4/pkg/chart/v2"

	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/gen/yamldoc"
)

// prober learns what a value does by rendering the chart with it. The templates' text says which values to try.
type prober struct {
	chart   *helm.Chart
	display string
	parts   []*part
	// defaults are the values of every part.
	defaults  table
	templates []*template
	// renderings holds a func() *rendering for each set of values tried.
	renderings sync.Map
}

// rendering is the outcome of one set of values.
type rendering struct {
	err error
	// documents are by Helm's path of the template.
	documents map[string][]document
	folders   []helm.CRD
}

func newProber(src Source) (p *prober, err error) {
	whole := clone(src.Chart)
	p = &prober{chart: src.Chart, display: src.Display, parts: expand(whole, nil, nil)}
	if p.defaults, err = util.CoalesceValues(whole, nil); err != nil {
		return nil, err
	}
	for _, part := range p.parts {
		for _, r := range part.requirements {
			if condition := r.condition(p.defaults); condition != nil {
				part.when = append(part.when, condition)
			}
		}
	}
	return p, nil
}

func (p *prober) render(values table) *rendering {
	key, _ := json.Marshal(values)
	once, _ := p.renderings.LoadOrStore(string(key), sync.OnceValue(func() *rendering {
		manifests, enabled, err := render(p.chart, Release{Name: p.chart.Name(), Namespace: "default"}, values)
		if err != nil {
			return &rendering{err: err}
		}
		r := &rendering{documents: map[string][]document{}, folders: enabled.CRDObjects()}
		for path, text := range manifests {
			r.documents[path] = slices.DeleteFunc(split(path, text), func(d document) bool { return onlyComments(d.text) })
		}
		return r
	}))
	return once.(func() *rendering)()
}

// renderedSuffix tells, in a position, that its line is one of a template's output.
const renderedSuffix = " (rendered)"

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
			files = append(files, yamldoc.File{Name: displayed(display, path) + renderedSuffix, Data: join(crds)})
		}
	}
	return files
}
