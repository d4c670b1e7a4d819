package corpus

import (
	"bytes"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"sigs.k8s.io/yaml"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/internal/helmrender"
)

// Fit is how a chart's types do on its maintainers' values files, and on misspelt keys.
type Fit struct {
	// Fitting counts the Files that have no fault.
	Files, Fitting int
	// Faults are the findings that matter: Helm renders something else without that value.
	Faults []gen.Finding
	// Seeded counts the misspellings, and Missed has the keys whose misspelling got no finding.
	Seeded int
	Missed []string
}

// MeasureFit holds the project's values files and misspellings against the SDK of its chart.
func (p Project) MeasureFit(sdk *gen.SDK) (fit Fit, err error) {
	for _, file := range p.Values {
		findings, err := sdk.CheckValues(file.Name, file.Data)
		if err != nil {
			return fit, err
		}
		findings = slices.DeleteFunc(findings, func(f gen.Finding) bool { return p.ignores(file.Data, f.Path) })
		if fit.Files++; len(findings) == 0 {
			fit.Fitting++
		}
		fit.Faults = append(fit.Faults, findings...)
	}
	keys, err := p.keysRead()
	if err != nil {
		return fit, err
	}
	for _, key := range keys {
		path := strings.Split(key, ".")
		path[len(path)-1] = misspell(path[len(path)-1])
		var value any = "x"
		for _, step := range slices.Backward(path) {
			value = map[string]any{step: value}
		}
		data, err := yaml.Marshal(value)
		if err != nil {
			return fit, err
		}
		findings, err := sdk.CheckValues("misspelt", data)
		if err != nil {
			return fit, fmt.Errorf("%s: %w", key, err)
		}
		if fit.Seeded++; !slices.ContainsFunc(findings, func(f gen.Finding) bool { return strings.Contains(f.Message, "has no field") }) {
			fit.Missed = append(fit.Missed, key)
		}
	}
	return fit, nil
}

// ignores reports whether the chart renders the same with and without the value at path.
func (p Project) ignores(data []byte, path []string) bool {
	render := func(change func(values map[string]any)) map[string]string {
		c, loadErr := loader.Load(p.Chart)
		values, parseErr := loader.LoadValues(bytes.NewReader(data))
		if loadErr != nil || parseErr != nil {
			return nil
		}
		change(values)
		manifests, _ := helmrender.Render(c, values) // What does not render proves nothing, and stays a fault.
		return manifests
	}
	whole := render(func(map[string]any) {})
	return len(whole) > 0 && len(path) > 0 && maps.Equal(whole, render(func(values map[string]any) { drop(values, path) }))
}

func drop(value any, path []string) {
	switch value := value.(type) {
	case map[string]any:
		if len(path) == 1 {
			delete(value, path[0])
		} else {
			drop(value[path[0]], path[1:])
		}
	case []any:
		if i, err := strconv.Atoi(path[0]); err == nil && i < len(value) && len(path) == 1 {
			value[i] = nil
		} else if err == nil && i < len(value) {
			drop(value[i], path[1:])
		}
	}
}

var valuePath = regexp.MustCompile(`\.Values\.(\w+(?:\.\w+)*)`)

// keysRead returns the paths that the chart's templates spell out. It owes nothing to the generator's analyser.
func (p Project) keysRead() ([]string, error) {
	c, err := loader.Load(p.Chart)
	if err != nil {
		return nil, err
	}
	keys := map[string]bool{}
	for _, template := range c.Templates {
		for _, m := range valuePath.FindAllSubmatch(template.Data, -1) {
			keys[string(m[1])] = true
		}
	}
	return slices.Sorted(maps.Keys(keys)), nil
}

// misspell doubles the middle letter.
func misspell(key string) string { return key[:len(key)/2+1] + key[len(key)/2:] }
