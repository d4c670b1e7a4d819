package gen_test

import (
	"os"
	"strings"
	"testing"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/gen/config"
)

func TestAnOperatorsOwnWordingReachesEachRuntime(t *testing.T) {
	t.Chdir(t.TempDir())
	generate := func(pattern string) error {
		put(t, map[string]string{
			"chart/Chart.yaml": "{apiVersion: v2, name: demo, version: 1.0.0}",
			config.FileName:    "name: demo\nchart: {ref: ./chart}\ngo: {out: go, module: example.com/sdk}\nnodejs: {out: ts}\nreadiness:\n  notReady: ['" + pattern + "']",
		})
		cfg, err := config.Load(config.FileName)
		if err == nil {
			_, err = gen.Generate(t.Context(), cfg, gen.Options{})
		}
		return err
	}
	for pattern, want := range map[string]string{"(": "is no regular expression", "x*": "matches every error", "(?i)x": "has a flag"} {
		if err := generate(pattern); err == nil || !strings.Contains(err.Error(), "crd2sdk.yaml:6:") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", pattern, err)
		}
	}
	check(t, generate("missing Template"))
	for _, file := range []string{"go/internal/notready/rules.json", "ts/internal/data.ts"} {
		data, err := os.ReadFile(file)
		if check(t, err); !strings.Contains(string(data), "missing Template") {
			t.Errorf("%s lacks the wording", file)
		}
	}
}
