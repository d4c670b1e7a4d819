// Package corpus finds the real projects of a folder. Each is a folder that may have crds/, chart/, examples/ with one
// resource to a file, values/ with the values files of the chart's maintainers, and
// render-values.yaml where the chart does not render on its defaults.
package corpus

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// Project is one folder of the corpus. Its paths are empty where it has none.
type Project struct {
	Name, CRDs, Chart, RenderValues string
	Examples, Values                []yamldoc.File
}

// Projects returns the projects in dir that have the given names, or all for none.
func Projects(dir string, names ...string) (projects []Project, err error) {
	if dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if !entry.IsDir() || len(names) > 0 && !slices.Contains(names, entry.Name()) {
			continue
		}
		find := func(name string) string {
			if _, err := os.Stat(filepath.Join(dir, entry.Name(), name)); err != nil {
				return ""
			}
			return filepath.Join(dir, entry.Name(), name)
		}
		p := Project{Name: entry.Name(), CRDs: find("crds"), Chart: find("chart"), RenderValues: find("render-values.yaml")}
		for folder, files := range map[string]*[]yamldoc.File{"examples": &p.Examples, "values": &p.Values} {
			found, _ := filepath.Glob(filepath.Join(dir, p.Name, folder, "*"))
			for _, name := range found {
				data, err := os.ReadFile(name)
				if err != nil {
					return nil, err
				}
				*files = append(*files, yamldoc.File{Name: name, Data: data})
			}
		}
		if p.CRDs != "" || p.Chart != "" {
			projects = append(projects, p)
		}
	}
	if err == nil && len(projects) < max(1, len(names)) {
		err = fmt.Errorf("%s has only %d of the projects asked for", dir, len(projects))
	}
	return projects, err
}

// Config returns what flags alone can say about the project. It has no outputs.
func (p Project) Config() config.Config {
	cfg := config.Config{Name: p.Name, Chart: config.Chart{Ref: p.Chart}}
	if p.CRDs != "" {
		cfg.CRDs = []string{p.CRDs}
	}
	if p.RenderValues != "" {
		cfg.Chart.Values = []string{p.RenderValues}
	}
	return cfg
}

// Dir returns the folder that $CORPUS names, and skips the test if there is none.
func Dir(t testing.TB) string {
	t.Helper()
	if os.Getenv("CORPUS") == "" {
		t.Skip("CORPUS is not set")
	}
	return os.Getenv("CORPUS")
}

// All returns the projects of [Dir] that have the given names, or all for none.
func All(t testing.TB, names ...string) []Project {
	t.Helper()
	projects, err := Projects(Dir(t), names...)
	if err != nil {
		t.Fatal(err)
	}
	return projects
}
