package apiversion

import (
	"strings"
	"testing"
)

func TestPredecessors(t *testing.T) {
	for version, want := range map[string]string{
		"v1alpha1": "",
		"v1beta1":  "v1alpha1 v1alpha2 v1alpha3",
		"v1":       "v1alpha1 v1alpha2 v1alpha3 v1beta1 v1beta2 v1beta3",
		"v2alpha2": "v1alpha1 v1alpha2 v1alpha3 v1beta1 v1beta2 v1beta3 v1 v2alpha1",
		"v0alpha2": "v0alpha1",
		"stable":   "",
	} {
		if got := strings.Join(predecessors(version), " "); got != want {
			t.Errorf("before %s: %q, want %q", version, got, want)
		}
	}
}
