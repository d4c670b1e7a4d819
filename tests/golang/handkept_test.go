package golang_test

import (
	"go/types"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/go/packages"
)

// notKept is what docs/migration.md lists.
var notKept = []string{
	"CertManagerArgs.ExtraVolumeMounts", "CertManagerArgs.ExtraVolumes", "CertManagerArgs.No_proxy", "CertManagerArgs.NodeSelector",
	"CertManagerCaInjectorArgs.PodSecurityContext", "CertManagerCaInjectorArgs.TimeoutSeconds",
	"CertManagerPrometheusServiceMonitorArgs.Path", "CertManagerPrometheusServiceMonitorArgs.String", "CertManagerPrometheusServiceMonitorArgs.TargetPort",
}

var (
	declaration = regexp.MustCompile(`(?m)^(?:type (\w+) $|func (\w+)\(|func \(\w* ?\*?(\w+)\) (To\w+|Elem|Index|MapIndex)\()`)
	argsStruct  = regexp.MustCompile(`(?ms)^type (\w+Args) struct \{\n(.*?)^\}`)
	structField = regexp.MustCompile(`(?m)^\t(\w+) +([\w.]+)`)
)

// TestTheHandKeptPackageIsCovered holds the cert-manager SDK against the API listing of Pulumi's
// kubernetes-cert-manager v0.0.7, which is in the folder "reference" beside the corpus.
func TestTheHandKeptPackageIsCovered(t *testing.T) {
	if os.Getenv("CORPUS") == "" {
		t.Skip("CORPUS is not set")
	}
	listing, err := os.ReadFile(filepath.Join(os.Getenv("CORPUS"), "..", "reference", "kubernetes-cert-manager-v0.0.7.txt"))
	if err != nil {
		t.Skip(err)
	}
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedTypes}, "github.com/crd2sdk/crd2sdk/out/cert-manager/go")
	check(t, err)
	sdk := loaded[0].Types
	member := func(owner, name string) types.Object {
		found, _, _ := types.LookupFieldOrMethod(sdk.Scope().Lookup(owner).Type(), true, sdk, name)
		return found
	}
	qualifier := func(p *types.Package) string {
		if _, group, isCore := strings.Cut(p.Path(), "/go/kubernetes/"); isCore {
			return strings.ReplaceAll(group, "/", "")
		}
		return map[bool]string{true: p.Name()}[p != sdk]
	}

	var missing []string
	for _, m := range declaration.FindAllStringSubmatch(string(listing), -1) {
		if name := m[1] + m[2] + m[3]; strings.Contains(name, "Provider") {
			continue
		} else if sdk.Scope().Lookup(name) == nil || m[4] != "" && member(name, m[4]) == nil {
			missing = append(missing, m[0])
		}
	}
	for _, args := range argsStruct.FindAllStringSubmatch(string(listing), -1) {
		for _, field := range structField.FindAllStringSubmatch(args[2], -1) {
			if ours := member(args[1], field[1]); ours == nil || types.TypeString(types.Unalias(ours.Type()), qualifier) != field[2] {
				missing = append(missing, args[1]+"."+field[1])
			}
		}
	}
	slices.Sort(missing)
	if difference := cmp.Diff(notKept, missing); difference != "" {
		t.Errorf("(-listed +found)\n%s", difference)
	}
}
