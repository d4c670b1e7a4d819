package plugin

import (
	"archive/zip"
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/crd2sdk/crd2sdk/internal/plugin/parameter"
)

func TestOldPluginSaysSo(t *testing.T) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	file, _ := archive.Create("manifest.json")
	_, _ = fmt.Fprintf(file, `{"protocol": %d, "pluginVersion": "9.0.0", "name": "tea", "resources": "another form"}`, parameter.Protocol+1)
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	_, err := new(server).Parameterize(t.Context(), &pulumirpc.ParameterizeRequest{
		Parameters: &pulumirpc.ParameterizeRequest_Value{Value: &pulumirpc.ParameterizeRequest_ParametersValue{Value: packed.Bytes()}},
	})
	if err == nil || !strings.Contains(err.Error(), "the SDK tea needs pulumi-resource-crd2sdk 9.0.0 or later") {
		t.Errorf("got %v", err)
	}
}

func TestWrongFlagsListTheRightOnes(t *testing.T) {
	for _, args := range [][]string{{"--chrat", "x"}, {"./chart"}} {
		if _, err := parseFlags(args); err == nil || !strings.Contains(err.Error(), "--chart-version") {
			t.Errorf("%q: %v", args, err)
		}
	}
}

func TestMessagesNameOptionsAsTheLanguageDoes(t *testing.T) {
	for said, want := range map[string][2]string{
		"set HelmOptions.RepositoryOpts.Repo or HelmOptions.Chart.": {"set helmOptions.repositoryOpts.repo or helmOptions.chart.", "set helm_options.repository_opts.repo or helm_options.chart."},
		`with CRDsArgs.OverwriteCrds: {"a.b"}`:                      {`with overwriteCrds: ["a.b"]`, `with overwrite_crds: ["a.b"]`},
		"readiness.BeforeInstall(), readiness.InstalledBy":          {"beforeInstall, readiness.installedBy", "before_install, readiness.installed_by"},
		"readiness.notReady in a Release":                           {"readiness.notReady in a Release", "readiness.notReady in a Release"},
	} {
		for i, python := range []bool{false, true} {
			var w wording
			if w.python.Store(python); w.respell(said) != want[i] {
				t.Errorf("got %q, want %q", w.respell(said), want[i])
			}
		}
	}
}

func TestRenamesGoBothWaysAndSpareTheKeysOfMaps(t *testing.T) {
	types := map[string]parameter.Renames{"item": {{Name: "noProxy", Wire: "no-proxy"}}}
	top := parameter.Renames{{Name: "byName", Wire: "byName", Type: "item", Depth: 2}}
	with := func(key string) resource.PropertyValue {
		item := resource.NewPropertyValue(map[string]any{key: "a", "other": map[string]any{"noProxy": 1}})
		return resource.NewPropertyValue(map[string]any{"byName": map[string]any{"noProxy": []any{resource.MakeSecret(item)}}})
	}
	if got := (renamer{types, true}).rename(with("noProxy"), top, 0); !got.DeepEquals(with("no-proxy")) {
		t.Errorf("on the wire: %v", got)
	}
	if got := (renamer{types, false}).rename(with("no-proxy"), top, 0); !got.DeepEquals(with("noProxy")) {
		t.Errorf("in the package: %v", got)
	}
}

func TestOnlyAPlainNullIsSent(t *testing.T) {
	output := func(v resource.PropertyValue, urn resource.URN) resource.PropertyValue {
		return resource.NewProperty(resource.Output{Element: v, Known: true, Secret: true, Dependencies: []resource.URN{urn}})
	}
	options := input{PropertyValue: output(resource.NewProperty(resource.PropertyMap{
		"values": resource.NewProperty(resource.PropertyMap{"null": resource.NewNullProperty(), "unset": output(resource.NewNullProperty(), "inner")}),
	}), "outer")}
	got := options.at("values").exact()
	if want := resource.MakeSecret(resource.NewProperty(resource.PropertyMap{"null": resource.NewNullProperty()})); !got.Value.DeepEquals(want) || len(got.Dependencies) != 2 {
		t.Errorf("got %v from %v", got.Value, urnsOf(got.Dependencies))
	}
}

func TestReadinessInputOfAWrongTypeIsRefused(t *testing.T) {
	for name, value := range map[string]any{"deadline": 300, "beforeInstall": "yes", "waitFor": "Ready", "waitForField": map[string]any{"status.ready": nil}} {
		if _, err := readinessOptions(name, resource.NewPropertyValue(value)); err == nil {
			t.Errorf("%s takes %v", name, value)
		}
	}
}
