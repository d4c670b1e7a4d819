package gen_test

import (
	"encoding/base64"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/internal/plugin/parameter"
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
	if data, err := os.ReadFile("go/internal/gate/sdk.json"); !strings.Contains(string(data), "missing Template") {
		t.Errorf("the Go SDK lacks the wording: %v", err)
	}
	data, err := os.ReadFile("ts/internal/data.js")
	check(t, err)
	packed, err := base64.StdEncoding.DecodeString(regexp.MustCompile(`"base64Parameter": "(.*)"`).FindStringSubmatch(string(data))[1])
	check(t, err)
	sent, err := parameter.Open(packed)
	if check(t, err); !slices.Equal(sent.NotReady, []string{"missing Template"}) {
		t.Errorf("the plugin is told %q", sent.NotReady)
	}
}
