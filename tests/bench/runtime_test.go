//go:build unix

package main

import (
	"os/exec"
	"strings"
	"testing"
)

// A package that reaches pulumi.AnyOutput compiles about 8,000 generic functions, and one that does not, under 1,000.
func TestTheRuntimeStaysClearOfAnyOutput(t *testing.T) {
	output := func(args ...string) string {
		out, err := exec.CommandContext(t.Context(), "go", args...).Output()
		if err != nil {
			t.Fatal(args, err)
		}
		return string(out)
	}
	reaches := func(archive string) bool { return strings.Count(output("tool", "nm", archive), " T "+pulumix) > 3000 }
	archives := func(pattern string) string {
		return output("list", "-export", "-f", "{{.ImportPath}} {{.Export}}", pattern)
	}

	if _, archive, _ := strings.Cut(strings.TrimSpace(archives("github.com/crd2sdk/crd2sdk/out/orchard/go/orchard/v1")), " "); !reaches(archive) {
		t.Error("a package of resources no longer pays that cost, so this test sees nothing")
	}
	for line := range strings.Lines(archives("github.com/crd2sdk/crd2sdk/templates/go/...")) {
		if name, archive, _ := strings.Cut(strings.TrimSpace(line), " "); reaches(archive) {
			t.Errorf("%s names a type that leads to pulumi.AnyOutput, which adds seconds to every first build; use wire.Untyped", name)
		}
	}
}

const pulumix = "github.com/pulumi/pulumi/sdk/v3/go/pulumix."
