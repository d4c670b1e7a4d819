package pschema_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/gen/internal/emit/pschema"
	"github.com/crd2sdk/crd2sdk/gen/internal/fileset"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/plugin/parameter"
)

func load(t *testing.T, cfg *config.Config, stdin string) *model.Package {
	t.Helper()
	sdk, err := gen.Load(t.Context(), cfg, gen.Options{Stdin: strings.NewReader(stdin)})
	if err != nil {
		t.Fatal(err)
	}
	return sdk.Package
}

// widgets returns an SDK of one kind, whose spec has the given properties.
func widgets(t *testing.T, group, properties string) *model.Package {
	t.Helper()
	return load(t, widgetsConfig(), widgetsCRD(group, properties))
}

func widgetsConfig() *config.Config {
	return &config.Config{Name: "widgets", CRDs: []string{"-"}, Schema: config.Output{Out: "unused"}}
}

func widgetsCRD(group, properties string) string {
	return `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.` + group + `}
spec:
  group: ` + group + `
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {` + properties + `}}}}}}`
}

func emitted(t *testing.T, pkg *model.Package) (spec schema.PackageSpec) {
	t.Helper()
	files, err := pschema.Emit(pkg)
	if err == nil {
		err = json.Unmarshal(files[0].Data, &spec)
	}
	if err != nil {
		t.Fatal(err)
	}
	return spec
}

func TestSchemaOfAChart(t *testing.T) {
	pkg := load(t, &config.Config{Name: "orchard-1.0", Chart: config.Chart{Ref: "../../../../crds/orchard/chart"}, Schema: config.Output{Out: "unused"}}, "")
	files, err := pschema.Emit(pkg)
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Contains(files[0].Data[:1024], []byte(fileset.Marker)) {
		t.Error("the marker is not in the first kilobyte")
	}
	if again, _ := pschema.Emit(pkg); !cmp.Equal(files, again) {
		t.Error("a second run differs")
	}
	spec := emitted(t, pkg)
	if tree := spec.Resources["orchard-1-0:orchard.example.com/v1:Tree"]; !slices.Equal(tree.RequiredInputs, []string{"spec"}) || !tree.IsComponent || tree.Properties["ref"].Ref == "" {
		t.Errorf("Tree is %+v", tree)
	}
	if component := spec.Resources["orchard-1-0:index:Orchard10"]; !component.IsComponent || component.InputProperties["replicaCount"].Type != "integer" {
		t.Errorf("the component is %+v", component)
	}
	for _, language := range []string{"python", "csharp", "java"} {
		if !bytes.Contains(spec.Language[language], []byte(`"orchard.example.com/v1beta1":`)) {
			t.Errorf("%s has no name for a module: %s", language, spec.Language[language])
		}
	}
	served, err := parameter.Open(spec.Parameterization.Parameter)
	if err != nil {
		t.Fatal(err)
	}
	if got, want := slices.Sorted(maps.Keys(served.Resources)), slices.Sorted(maps.Keys(spec.Resources)); !slices.Equal(got, want) {
		t.Errorf("the plugin serves %q, and the schema has %q", got, want)
	}
}

func TestNoFieldIsLeftOut(t *testing.T) {
	spec := emitted(t, widgets(t, "example.com", `pulumi: {type: string}, "404": {type: string}, a-b: {type: string}, a_b: {type: string}, aB: {type: string}`))
	got := slices.Sorted(maps.Keys(spec.Types["widgets:example.com/v1:WidgetSpec"].Properties))
	if want := []string{"aB", "aBField", "a_bFieldField", "pulumiField", "x404"}; !slices.Equal(got, want) {
		t.Errorf("the fields are %q, want %q", got, want)
	}
}

func TestANewFieldNeverTakesAnOldOnesName(t *testing.T) {
	var names gen.Names
	for _, fields := range []string{"proxyURL: {type: string}", "proxyURL: {type: string}, proxyUrl: {type: string}", "proxyURL: {type: string}, proxyUrl: {type: string}"} {
		sdk, err := gen.Load(t.Context(), widgetsConfig(), gen.Options{Stdin: strings.NewReader(widgetsCRD("example.com", fields)), Names: names})
		if err != nil {
			t.Fatal(err)
		}
		if names = sdk.Names; sdk.Package.CRDs[0].Versions[0].Type.Field("spec").Type.Field("proxyURL").Renamed != "" {
			t.Fatalf("proxyURL lost its name beside %s", fields)
		}
	}
}

func TestGroupsThatAreAwkwardForPulumi(t *testing.T) {
	for group, token := range map[string]string{"meta.example.com": "widgets:meta.example.com/v1:Widget", "3d.example.com": "widgets:x3d.example.com/v1:Widget"} {
		if spec := emitted(t, widgets(t, group, "size: {type: integer}")); !spec.Resources[token].IsComponent {
			t.Errorf("the resources are %q", slices.Collect(maps.Keys(spec.Resources)))
		}
	}
}
