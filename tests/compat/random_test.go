package compat_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/crd2sdk/crd2sdk/gen/compat"
)

var seeds = flag.Int("seeds", 120, "how many random changes to try")

type schema struct {
	Type       string             `json:"type"`
	Properties map[string]*schema `json:"properties,omitempty"`
	Required   []string           `json:"required,omitempty"`
	Items      *schema            `json:"items,omitempty"`
	Values     *schema            `json:"additionalProperties,omitempty"`
	Enum       []string           `json:"enum,omitempty"`
	Open       bool               `json:"x-kubernetes-preserve-unknown-fields,omitempty"`
}

// The names are few, so that shapes repeat, match core types, refer to kinds and clash in Go.
var fieldNames = []string{"name", "key", "secretRef", "gadgetRef", "pod-ip", "podIp", "array", "ptr"}

type generator struct {
	*rand.Rand
	objects []*schema
}

func (g *generator) fieldName() string { return fieldNames[g.IntN(len(fieldNames))] }

func (g *generator) schema(depth int) *schema {
	switch choice := g.IntN(10); {
	case choice < 1:
		return &schema{Type: "string", Enum: []string{"a", "A", "b"}[:1+g.IntN(3)]}
	case choice < 2:
		return &schema{Type: "integer"}
	case choice < 4 || depth == 0:
		return &schema{Type: "string"}
	case choice < 5:
		return &schema{Type: "array", Items: g.schema(depth - 1)}
	case choice < 6:
		return &schema{Type: "object", Values: g.schema(depth - 1)}
	}
	return g.object(depth-1, g.IntN(2))
}

func (g *generator) object(depth, extraFields int) *schema {
	s := &schema{Type: "object", Properties: map[string]*schema{"name": {Type: "string"}}}
	for range extraFields {
		s.Properties[g.fieldName()] = g.schema(depth)
	}
	if g.IntN(4) == 0 {
		g.toggleRequired(s)
	}
	g.objects = append(g.objects, s)
	return s
}

func (g *generator) existingField(s *schema) string {
	names := slices.Sorted(maps.Keys(s.Properties))
	return names[g.IntN(len(names))]
}

func (g *generator) toggleRequired(s *schema) {
	if s.Required == nil {
		s.Required = []string{g.existingField(s)}
	} else {
		s.Required = nil
	}
}

func (g *generator) change() {
	s := g.objects[g.IntN(len(g.objects))]
	switch choice := g.IntN(6); {
	case choice == 0:
		g.toggleRequired(s)
	case choice == 1:
		s.Open = !s.Open
	case choice == 2 && len(s.Properties) > 1:
		delete(s.Properties, g.existingField(s))
		s.Required = nil
	default:
		s.Properties[g.fieldName()] = g.schema(1)
	}
}

func writeCRDs(t *testing.T, specs map[string]*schema) string {
	dir := t.TempDir()
	for kind, spec := range specs {
		root, err := json.Marshal(schema{Type: "object", Properties: map[string]*schema{"spec": spec}})
		if err != nil {
			t.Fatal(err)
		}
		crd := fmt.Sprintf(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: %[3]ss.example.com},
  spec: {group: example.com, scope: Namespaced, names: {kind: %[1]s, plural: %[3]ss}, versions: [
  {name: v1, served: true, storage: true, schema: {openAPIV3Schema: %[2]s}}]}}`, kind, root, strings.ToLower(kind))
		if err := os.WriteFile(filepath.Join(dir, kind+".yaml"), []byte(crd), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestRandomChanges(t *testing.T) {
	withChanges := 0
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			g := &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 0))}
			specs := map[string]*schema{"Widget": g.object(3, 5), "Gadget": g.object(2, 3)}
			before := writeCRDs(t, specs)
			for range 1 + g.IntN(2) {
				g.change()
			}
			if holdAgainstConsumer(t, before, writeCRDs(t, specs)).broken > 0 {
				withChanges++
			}
		})
	}
	t.Logf("%d of %d seeds broke a program", withChanges, *seeds)
}

// TestRandomAdditions adds optional fields. That may break a program only where a core type or a Ref() no longer fits.
func TestRandomAdditions(t *testing.T) {
	withBreaks := 0
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			g := &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 1))}
			specs := map[string]*schema{"Widget": g.object(3, 5), "Gadget": g.object(2, 3)}
			before := writeCRDs(t, specs)
			for range 3 {
				if s, name := g.objects[g.IntN(len(g.objects))], g.fieldName(); s.Properties[name] == nil {
					s.Properties[name] = g.schema(1)
				}
			}
			report := holdAgainstConsumer(t, before, writeCRDs(t, specs)).report
			for _, f := range report.Findings {
				if f.Breaking && f.Rule != compat.ReferenceChanged && !strings.Contains(f.Message, "the Go type was `core/") {
					t.Errorf("an addition is breaking: %+v", f)
				}
			}
			if report.Breaking() {
				withBreaks++
				t.Logf("%s", report.Text())
			}
		})
	}
	t.Logf("%d of %d seeds broke a program", withBreaks, *seeds)
}
