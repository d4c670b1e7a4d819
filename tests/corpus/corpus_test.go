package corpus

import (
	"os"
	"testing"
)

// TestPartOfTheCorpus runs the projects that fit CI's time. `make corpus` runs them all.
func TestPartOfTheCorpus(t *testing.T) {
	if os.Getenv("CORPUS") == "" {
		t.Skip("CORPUS is not set")
	}
	projects, err := Projects(os.Getenv("CORPUS"), "cert-manager", "keda", "traefik-2.2")
	if err != nil {
		t.Fatal(err)
	}
	results, err := Check(t.Context(), projects, func(string) {})
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range results {
		if err := r.Err(); err != nil || r.Exact != len(r.Examples) {
			t.Errorf("%s: %d of %d resources: %v", r.Name, r.Exact, len(r.Examples), err)
		}
	}
}
