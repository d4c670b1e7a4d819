package validate_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	kubeyaml "sigs.k8s.io/yaml"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/tests/internal/corpus"
	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

var (
	projects  = flag.String("projects", "cert-manager gateway-api karpenter provider-kubernetes", "the corpus projects to use, or nothing for all")
	mutations = flag.Int("mutations", 10, "the mutations of each corpus example")
	seed      = flag.Uint64("seed", 1, "the seed of the mutations")
)

func TestVerdictsAreTheServers(t *testing.T) {
	t.Parallel()
	hard, err := corpus.Projects("testdata", "hard")
	check(t, err)
	if total := agree(t, hard[0], 40**mutations); total.accepted < total.all/10 || total.accepted > total.all*9/10 {
		t.Errorf("the mutations are one-sided: %+v", total)
	}
}

func TestCorpusVerdictsAreTheServers(t *testing.T) {
	t.Parallel()
	var total tally
	for _, p := range corpus.All(t, strings.Fields(*projects)...) {
		if len(p.Examples) > 0 {
			t.Run(p.Name, func(t *testing.T) {
				one := agree(t, p, *mutations)
				total = tally{total.all + one.all, total.accepted + one.accepted, total.caught + one.caught}
			})
		}
	}
	if t.Logf("in all: %+v", total); total.accepted == 0 || total.accepted == total.all {
		t.Error("the verdicts are all the same")
	}
}

// tally counts objects, those that the server accepts, and those of the others that kubeconform refuses too.
type tally struct{ all, accepted, caught int }

// served is a kind that a test has installed.
type served struct {
	collection string
	schema     object
}

// agree gives a project's examples and mutations of them to the server, to validate and to kubeconform.
func agree(t *testing.T, p corpus.Project, mutations int) (total tally) {
	rig.Need(t, "kubeconform")
	c, dir, m := rig.Shared(t), t.TempDir(), mutator{rand.New(rand.NewPCG(*seed, 0))}
	cfg := config.Config{Name: p.Name, CRDs: []string{filepath.Join(dir, "crds")}}
	// Projects share groups, and a cluster, so each gets its name in front of them.
	prefix := strings.ReplaceAll(p.Name, ".", "-") + "."
	kinds := install(t, c, p, prefix, cfg.CRDs[0])
	refusals := map[string]string{}
	for i, example := range p.Examples {
		for n := range 1 + mutations {
			var document object
			check(t, kubeyaml.Unmarshal(example.Data, &document))
			apiVersion, kind := prefix+document["apiVersion"].(string), document["kind"].(string)
			target, found := kinds[apiVersion+" "+kind]
			if !found {
				break
			}
			for range min(n, 1+m.IntN(2)) {
				m.mutate(document, target.schema)
			}
			// These choose where a request goes, and whether it is a create at all.
			document["apiVersion"], document["kind"] = apiVersion, kind
			delete(below(document, "metadata"), "namespace")
			delete(below(document, "metadata"), "resourceVersion")
			name, body := filepath.Join(dir, "objects", fmt.Sprintf("%d-%d.json", i, n)), marshal(t, document)
			write(t, name, body)
			refusals[name] = dryRun(t, c, target.collection, body)
		}
	}
	if len(refusals) == 0 {
		t.Log("no CRD of this project is one that the server still takes")
		return total
	}

	result, err := gen.Validate(t.Context(), &cfg, gen.Options{}, "", []string{filepath.Join(dir, "objects")})
	check(t, err)
	findings := map[string]string{}
	for _, f := range result.Findings {
		if f.Severity == "error" {
			findings[f.File] += f.Path + ": " + f.Message + "\n"
		}
		if f.Line == 0 || strings.Contains(f.Message, canary) || strings.Contains(f.Message, " in body ") || strings.Contains(f.Path, "<nil>") {
			t.Errorf("a finding has no line, quotes a value, or is not worded: %+v", f)
		}
	}
	conforms := kubeconform(t, schemas(t, cfg), filepath.Join(dir, "objects"))
	for name, refusal := range refusals {
		body, _ := os.ReadFile(name)
		if (refusal == "") != (findings[name] == "") {
			t.Errorf("%s\nthe server: %.600s\nvalidate: %s", body, refusal, findings[name])
		}
		if total.all++; refusal == "" {
			total.accepted++
		}
		// By an oversight, the server takes a list for a string that has a format.
		isOversight := strings.Contains(conforms[name], "got array, want") && strings.HasSuffix(conforms[name], " string")
		if conforms[name] != "" && refusal == "" && !isOversight {
			t.Errorf("%s\nthe server takes it, and its JSON Schema does not: %s", body, conforms[name])
		} else if conforms[name] != "" && refusal != "" {
			total.caught++
		}
	}
	if t.Logf("%+v", total); total.caught < (total.all-total.accepted)/2 {
		t.Error("the JSON Schemas catch too little")
	}
	return total
}

// dryRun returns the server's refusal, or "".
func dryRun(t *testing.T, c *rig.Cluster, collection string, body []byte) string {
	status, answer, err := c.Do(t.Context(), http.MethodPost, collection+"?dryRun=All&fieldValidation=Strict", body)
	check(t, err)
	if status == http.StatusCreated {
		return ""
	}
	var refusal struct{ Message string }
	if json.Unmarshal(answer, &refusal) != nil || status != http.StatusBadRequest && status != http.StatusUnprocessableEntity {
		t.Fatalf("%s\ngot no verdict, but %d: %s", body, status, answer)
	}
	return refusal.Message
}

// install creates the CRDs that the project's examples use, and writes them to dir.
func install(t *testing.T, c *rig.Cluster, p corpus.Project, prefix, dir string) map[string]served {
	sdk, err := gen.Load(t.Context(), &config.Config{Name: p.Name, CRDs: []string{p.CRDs}}, gen.Options{})
	check(t, err)
	var used []string
	for _, example := range p.Examples {
		var header struct{ Kind string }
		check(t, kubeyaml.Unmarshal(example.Data, &header))
		used = append(used, header.Kind)
	}
	kinds := map[string]served{}
	for _, crd := range sdk.Package.CRDs {
		var manifest object
		check(t, json.Unmarshal(crd.Manifest, &manifest))
		if !slices.Contains(used, crd.Kind) || manifest["apiVersion"] != "apiextensions.k8s.io/v1" {
			continue
		}
		spec := below(manifest, "spec")
		spec["group"], below(manifest, "metadata")["name"] = prefix+crd.Group, below(spec, "names")["plural"].(string)+"."+prefix+crd.Group
		delete(spec, "conversion")
		write(t, filepath.Join(dir, crd.Name+".json"), marshal(t, manifest))
		c.Send(t, http.MethodPost, rig.CRDs, string(marshal(t, manifest)))
		for _, version := range spec["versions"].([]any) {
			if version := version.(object); version["served"] == true {
				apiVersion, scope := fmt.Sprint(spec["group"], "/", version["name"]), map[bool]string{true: "namespaces/default/"}[crd.Namespaced]
				kinds[apiVersion+" "+crd.Kind] = served{fmt.Sprint("/apis/", apiVersion, "/", scope, below(spec, "names")["plural"]), below(version, "schema", "openAPIV3Schema")}
			}
		}
	}
	for _, kind := range kinds {
		rig.Eventually(t, kind.collection+" to be served", func() bool {
			status, _, _ := c.Do(t.Context(), http.MethodPost, kind.collection+"?dryRun=All", []byte("{}"))
			return status == http.StatusBadRequest
		})
	}
	return kinds
}

// kubeconform returns the reason for each file that it refuses.
func kubeconform(t *testing.T, schemas, dir string) map[string]string {
	// Its exit status only repeats its report.
	output, _ := exec.CommandContext(t.Context(), "kubeconform", append(kubeconformArgs(schemas), "-output", "json", dir)...).Output()
	var report struct {
		Resources []struct{ Filename, Msg string }
	}
	check(t, json.Unmarshal(output, &report))
	reasons := map[string]string{}
	for _, resource := range report.Resources {
		reasons[resource.Filename] = resource.Msg
	}
	return reasons
}
