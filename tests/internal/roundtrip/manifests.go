package roundtrip

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"
	kubeyaml "sigs.k8s.io/yaml"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
	"github.com/crd2sdk/crd2sdk/tests/internal/roundtrip/record"
)

// Manifests is a converted program that waits for its batch to run.
type Manifests struct {
	key   string
	files []yamldoc.File
}

// AddManifests converts files on disk, each of which holds one object.
func (s *SDK) AddManifests(ctx context.Context, files []yamldoc.File) (*Manifests, error) {
	converted, err := Convert(ctx, s.Config, "go", files)
	if err != nil {
		return nil, err
	}
	key, err := s.Add(ctx, "manifests", converted.Source, SecretConfig(converted, files))
	return &Manifests{key, files}, err
}

// Convert converts files on disk.
func Convert(ctx context.Context, cfg *config.Config, language string, files []yamldoc.File) (*gen.Converted, error) {
	var names []string
	for _, file := range files {
		names = append(names, file.Name)
	}
	return gen.Convert(ctx, cfg, gen.Options{}, language, names)
}

// SecretConfig does what convert asks of its user: it sets each secret to the value at its position.
func SecretConfig(program *gen.Converted, files []yamldoc.File) map[string]string {
	scalars := map[diag.Pos]string{}
	var collect func(file string, nodes []*yaml.Node)
	collect = func(file string, nodes []*yaml.Node) {
		for _, node := range nodes {
			scalars[yamldoc.Pos(file, node)] = node.Value
			collect(file, node.Content)
		}
	}
	for _, file := range files {
		collect(file.Name, yamldoc.Parse(file.Name, file.Data, &diag.List{}))
	}
	stackConfig := map[string]string{}
	for _, secret := range program.Secrets {
		stackConfig[secret.Key] = scalars[secret.Pos]
	}
	return stackConfig
}

// Check returns how many of the files were registered exactly, and what is wrong with the others.
func (m *Manifests) Check(outcomes map[string]record.Outcome) (exact int, err error) {
	if outcomes[m.key].Error != "" {
		return 0, errors.New(outcomes[m.key].Error)
	}
	var registered []json.RawMessage
	for _, r := range outcomes[m.key].Resources {
		registered = append(registered, r.JSON)
	}
	return Match(m.files, registered)
}

// Match pairs each file with registered inputs that equal it, less its status and nulls.
// The files are read by Kubernetes' own YAML library, not by ours.
func Match(files []yamldoc.File, registered []json.RawMessage) (exact int, err error) {
	var problems []error
	unmatched := make([]map[string]any, len(registered))
	for i, inputs := range registered {
		problems = append(problems, json.Unmarshal(inputs, &unmatched[i]))
	}
	for _, file := range files {
		var want map[string]any
		problems = append(problems, kubeyaml.Unmarshal(file.Data, &want))
		delete(want, "status")
		nearest := "nothing is left to compare it with"
		i := slices.IndexFunc(unmatched, func(got map[string]any) bool {
			difference := Difference(want, got)
			if got["kind"] == want["kind"] && (nearest[0] == 'n' || len(difference) < len(nearest)) && difference != "" {
				nearest = " (-want +got)\n" + difference
			}
			return difference == ""
		})
		if i < 0 {
			problems = append(problems, fmt.Errorf("%s was not registered as written:%s", file.Name, nearest))
			continue
		}
		exact, unmatched = exact+1, slices.Delete(unmatched, i, i+1)
	}
	if len(unmatched) > 0 && exact == len(files) {
		problems = append(problems, fmt.Errorf("%d more resources were registered", len(unmatched)))
	}
	return exact, errors.Join(problems...)
}

// Difference compares two JSON values. A null in want need not be sent, and a quantity may have become text.
func Difference(want, got any) string { return cmp.Diff(expected(want, got, false), got) }

func expected(want, got any, quantity bool) any {
	switch want := want.(type) {
	case map[string]any:
		gotObject, _ := got.(map[string]any)
		object := map[string]any{}
		for key, value := range want {
			if _, sent := gotObject[key]; value != nil || sent {
				object[key] = expected(value, gotObject[key], quantity || slices.Contains(quantityFields, key))
			}
		}
		return object
	case []any:
		gotList, _ := got.([]any)
		list := make([]any, len(want))
		for i, item := range want {
			var gotItem any
			if i < len(gotList) {
				gotItem = gotList[i]
			}
			list[i] = expected(item, gotItem, false)
		}
		return list
	case float64:
		if text := strconv.FormatFloat(want, 'f', -1, 64); quantity && got == text {
			return text
		}
	}
	return want
}

// quantityFields are those of core types that hold a quantity, or a map of them.
var quantityFields = []string{"limits", "requests", "overhead", "sizeLimit", "divisor", "hard"}
