package typescript

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/tests/internal/npm"
	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

// TestEveryCoreType gives a kind a field of each core type, and has the compiler check that @pulumi/kubernetes has
// that type, as an input and as an output, with each of its fields.
func TestEveryCoreType(t *testing.T) {
	t.Parallel()
	rig.Need(t, "node", "npm")
	catalogue, err := os.ReadFile(rig.Path("gen/internal/core/catalog.txt"))
	must(t, err)
	dir := t.TempDir()
	must(t, npm.Prepare(dir))
	cfg := &config.Config{Name: "everything", CRDs: []string{filepath.Join(dir, "crd.yaml")}}
	var properties, checks []string
	for i, line := range strings.Split(strings.TrimSpace(string(catalogue)), "\n")[1:] {
		words, field := strings.Fields(line), fmt.Sprint("f", i)
		// Whole objects and their lists have no form that a field could take, so no SDK refers to them.
		nesting := map[bool]string{true: "[]"}[!strings.Contains(words[2], "Ptr")]
		if words[2] == "[]" || words[2] == "[Map]" {
			continue
		}
		properties = append(properties, field+": {type: object}")
		cfg.Overrides = append(cfg.Overrides, config.Override{Path: "Thing.spec." + field, Type: nesting + words[0]})
		var names []string
		for _, member := range words[3:] {
			name, _, _ := strings.Cut(member, ":")
			names = append(names, strconv.Quote(name))
		}
		checks = append(checks, fmt.Sprintf("export const %[1]s: (keyof Item<v1.ThingSpec[%[1]q]>)[] = [%s]; // %s", field, strings.Join(names, ", "), words[0]))
	}
	must(t, os.WriteFile(cfg.CRDs[0], []byte(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: things.everything.test},
spec: {group: everything.test, scope: Cluster, names: {kind: Thing, plural: things}, versions: [{name: v1, served: true, storage: true,
schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {`+strings.Join(properties, ", ")+`}}}}}}]}}`), 0o600))
	pkg, err := npm.Generate(cfg, filepath.Join(dir, "packages", cfg.Name))
	must(t, err)
	for _, f := range pkg.CRDs[0].Versions[0].Type.Field("spec").Type.Fields {
		if !f.Type.Leaf().Shape.IsCore() {
			t.Errorf("%s is no core type, so it checks nothing", f.Name)
		}
	}
	must(t, os.WriteFile(filepath.Join(dir, "fields.ts"), []byte(`import type { v1 } from "everything";
type Item<T> = NonNullable<T> extends (infer One)[] ? One : NonNullable<T>;
`+strings.Join(checks, "\n")), 0o600))
	must(t, npm.Build(dir))
	t.Logf("checked %d types", len(checks))
}
