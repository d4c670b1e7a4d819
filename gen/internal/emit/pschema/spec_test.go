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
	return load(t, &config.Config{Name: "widgets", CRDs: []string{"-"}}, `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.`+group+`}
spec:
  group: `+group+`
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
    - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {`+properties+`}}}}}}`)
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
	pkg := load(t, &config.Config{Name: "orchard-1.0", Chart: config.Chart{Ref: "../../../../crds/orchard/chart"}}, "")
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
	if tree := spec.Resources["kubernetes:orchard.example.com/v1:Tree"]; !slices.Equal(tree.RequiredInputs, []string{"spec"}) || tree.InputProperties["kind"].Const != "Tree" {
		t.Errorf("Tree is %+v", tree)
	}
	if component := spec.Resources["orchard-1-0:index:Orchard10"]; !component.IsOverlay || component.InputProperties["replicaCount"].Type != "integer" {
		t.Errorf("the component is %+v", component)
	}
	for _, language := range []string{"python", "csharp", "java"} {
		if !bytes.Contains(spec.Language[language], []byte(`"orchard.example.com/v1beta1":`)) {
			t.Errorf("%s has no name for a module: %s", language, spec.Language[language])
		}
	}
}

func TestFieldsThatALanguageCannotNameAreListed(t *testing.T) {
	pkg := widgets(t, "example.com", `pulumi: {type: string}, "404": {type: string}, a-b: {type: string}, a_b: {type: string}`)
	spec := emitted(t, pkg).Types["kubernetes:example.com/v1:WidgetSpec"]
	if kept := slices.Collect(maps.Keys(spec.Properties)); !slices.Equal(kept, []string{"a-b"}) || !strings.Contains(spec.Description, `["404" "a_b" "pulumi"]`) {
		t.Errorf("kept %q, with the description %q", kept, spec.Description)
	}
}

func TestGroupNamedLikeACoreModule(t *testing.T) {
	spec := emitted(t, widgets(t, "meta.example.com", "size: {type: integer}"))
	if _, found := spec.Types["kubernetes:k8s_meta/v1:ObjectMeta"]; !found {
		t.Errorf("the types are %q", slices.Collect(maps.Keys(spec.Types)))
	}
}

func TestGroupThatStartsWithADigit(t *testing.T) {
	pkg := widgets(t, "3d.example.com", "size: {type: integer}")
	if _, err := pschema.BindTypes(pkg, "@pulumi/kubernetes"); err != nil {
		t.Errorf("TypeScript needs no token of the group: %v", err)
	}
	if _, err := pschema.Emit(pkg); err == nil || !strings.Contains(err.Error(), "3d.example.com") {
		t.Errorf("Pulumi's tokens cannot start a module with a digit, but the error is %v", err)
	}
}
