package scenarios

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

func (s *site) wantNoChanges(p ...declaration) {
	s.Helper()
	if result := s.run(preview, p...).Must(s); len(result.Changes) > 0 {
		s.Fatalf("the preview is not empty: %v\n%s", result.Changes, result.Output)
	}
}

// deployInPlace deploys, and wants nothing replaced or deleted.
func (s *site) deployInPlace(p ...declaration) rig.Result {
	s.Helper()
	result := s.run(deploy, p...).Must(s)
	if result.Changes["replace"]+result.Changes["delete"] > 0 {
		s.Fatalf("changes: %v\n%s", result.Changes, result.Output)
	}
	return result
}

func (s *site) wantFailure(result rig.Result, texts ...string) {
	s.Helper()
	if result.Err == nil {
		s.Fatalf("the run succeeded:\n%s", result.Output)
	}
	s.wantSaid(result, texts...)
}

func (s *site) wantSaid(result rig.Result, texts ...string) {
	s.Helper()
	for _, text := range texts {
		if text = cmp.Or(s.front.words[text], text); !strings.Contains(unwrapped(result.Output), text) {
			s.Fatalf("the output lacks %q:\n%s", text, result.Output)
		}
	}
}

// unwrapped undoes Terraform's breaking of long lines.
func unwrapped(output string) string { return strings.Join(strings.Fields(output), " ") }

// wantOrder checks that the first lines of output to hold each pair of words come in the given order.
func (s *site) wantOrder(output string, events ...[2]string) {
	s.Helper()
	lines, previous := strings.Split(output, "\n"), -1
	for _, event := range events {
		if !s.inPulumi() {
			event = s.workspace.event(event)
		}
		at := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, event[0]) && strings.Contains(line, event[1]) })
		if at <= previous {
			s.Fatalf("%v is missing or early:\n%s", event, output)
		}
		previous = at
	}
}

// edges has the names of what each resource in the state depends on.
type edges struct {
	s  *site
	of map[string][]string
}

func (s *site) edges() edges {
	if !s.inPulumi() {
		return edges{s, s.terraformEdges()}
	}
	e := edges{s, map[string][]string{}}
	for _, res := range s.stack.Resources() {
		names := e.of[res.URN.Name()]
		for _, urn := range res.Dependencies {
			names = append(names, urn.Name())
		}
		e.of[res.URN.Name()] = names
	}
	return e
}

// from fails for a name that the state lacks, so that "no edge" cannot hold by a misspelling.
func (e edges) from(name string) []string {
	e.s.Helper()
	names, known := e.of[name]
	if !known {
		e.s.Fatalf("the state has no resource %s", name)
	}
	return slices.Sorted(slices.Values(names))
}

func (e edges) wantExactly(name string, want ...string) {
	e.s.Helper()
	if got := e.from(name); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		e.s.Errorf("%s depends on %v, want %v", name, got, want)
	}
}

func (e edges) want(from, to string, want bool) {
	e.s.Helper()
	if e.from(to); slices.Contains(e.from(from), to) != want {
		e.s.Errorf("%s depends on %v; on %s should be %v", from, e.from(from), to, want)
	}
}

// wantPrinted compares what kubectl prints.
func (s *site) wantPrinted(want string, args ...string) {
	s.Helper()
	if got := s.cluster.Kubectl(s, args...); got != want {
		s.Errorf("kubectl %s: %q, want %q", strings.Join(args, " "), got, want)
	}
}

func (s *site) wantGone(path string) {
	s.Helper()
	if s.cluster.Get(s, path, nil) {
		s.Errorf("%s is still there", path)
	}
}

type metadata struct {
	UID                 string
	Labels, Annotations map[string]string
	DeletionTimestamp   string
}

// live returns the metadata of the object at an API path, which must be there to stay.
func (s *site) live(path string) metadata {
	s.Helper()
	var found struct{ Metadata metadata }
	if !s.cluster.Get(s, path, &found) || found.Metadata.DeletionTimestamp != "" {
		s.Fatalf("%s is gone:\n%s", path, s.stack.Output())
	}
	return found.Metadata
}

// bystander creates an object that no stack owns, and returns a check that it is the same one, with the same spec.
func (s *site) bystander(group, kind, spec string) (survives func()) {
	s.Helper()
	plural := strings.ToLower(kind) + "s"
	collection := "/apis/" + group + "/v1/namespaces/" + s.namespace + "/" + plural
	s.cluster.Kubectl(s, "wait", "--for=condition=Established", "crd/"+plural+"."+group)
	s.cluster.Send(s, http.MethodPost, collection+"?fieldValidation=Strict",
		fmt.Sprintf(`{"apiVersion": "%s/v1", "kind": %q, "metadata": {"name": "bystander"}, "spec": %s}`, group, kind, spec))
	describe := func() string {
		s.Helper()
		var found struct{ Spec object }
		s.cluster.Get(s, collection+"/bystander", &found)
		return fmt.Sprint(s.live(collection+"/bystander").UID, found.Spec)
	}
	before := describe()
	return func() {
		s.Helper()
		if now := describe(); now != before {
			s.Fatalf("the %s of another owner was %s, and is %s", kind, before, now)
		}
	}
}

// releaseName returns the name that Helm knows the stack's release by.
func (s *site) releaseName() string {
	s.Helper()
	if !s.inPulumi() {
		state := s.terraformState()
		return state[slices.IndexFunc(state, func(r savedResource) bool { return r.Type == "helm_release" })].Instances[0].Attributes.Name
	}
	for _, r := range s.stack.Resources() {
		if r.Type == releaseToken {
			return r.Outputs["name"].(string)
		}
	}
	s.Fatal("the stack has no release")
	return ""
}
