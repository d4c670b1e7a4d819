// Package validate_test holds `crd2sdk validate` against the API server and Helm, and the JSON Schemas against the
// tools that read them.
package validate_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

type object = map[string]any

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t testing.TB, name string, data []byte) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(name), 0o700))
	check(t, os.WriteFile(name, data, 0o600))
}

func marshal(t testing.TB, value any) []byte {
	t.Helper()
	data, err := json.Marshal(value)
	check(t, err)
	return data
}

// schemas returns a folder with the JSON Schemas of cfg.
func schemas(t testing.TB, cfg config.Config) string {
	t.Helper()
	cfg.JSONSchema.Out = t.TempDir()
	_, err := gen.Generate(t.Context(), &cfg, gen.Options{})
	check(t, err)
	return cfg.JSONSchema.Out
}

// kubeconformArgs are those that the manual gives.
func kubeconformArgs(schemas string) []string {
	return []string{"-schema-location", schemas + "/{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json"}
}
