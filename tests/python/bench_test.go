package python

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/tests/internal/corpus"
	"github.com/crd2sdk/crd2sdk/tests/internal/pip"
	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

// TestMeasureBesideCrd2pulumi compares our Python with that of the binary at $CRD2PULUMI, on each project of $CORPUS that
// it can generate and load. Each figure is the median of alternating runs, and each time is CPU time.
func TestMeasureBesideCrd2pulumi(t *testing.T) {
	peer := os.Getenv("CRD2PULUMI")
	if peer == "" {
		t.Skip("a measurement; set CRD2PULUMI")
	}
	binary := filepath.Join(t.TempDir(), "crd2sdk")
	rig.Output(t, exec.CommandContext(t.Context(), "go", "build", "-C", rig.Path(""), "-o", binary, "./cmd/crd2sdk"))

	var ratios [3][]float64
	for _, p := range corpus.All(t) {
		folder := filepath.Join(corpus.Dir(t), p.Name, "crds")
		crds, _ := filepath.Glob(filepath.Join(folder, "*.yaml"))
		ours, theirs := t.TempDir(), t.TempDir()
		generate := [2][]string{
			{binary, "generate", "--name", "crds", "--crds", folder, "--python-out", ours}, append([]string{peer, "--force", "--pythonPath", theirs}, crds...),
		}
		if _, err := cpu(t, generate[1]); err != nil || len(crds) == 0 {
			continue
		}
		generation := medians(3, func(side int) []float64 {
			took, err := cpu(t, generate[side])
			must(t, err)
			return []float64{took}
		})
		use := uses(t, folder, theirs)
		if use == nil {
			t.Logf("%s: the peer's package does not load", p.Name)
			continue
		}
		loading := medians(5, func(side int) []float64 {
			output, err := pip.Run("testdata", []string{[]string{ours, theirs}[side]}, use[side]...)
			must(t, err)
			figures := make([]float64, 2)
			_, err = fmt.Sscan(output, &figures[0], &figures[1])
			must(t, err)
			return figures
		})
		row := "| " + p.Name
		for i, pair := range append(generation, loading...) {
			ratios[i] = append(ratios[i], pair[1]/pair[0])
			row += fmt.Sprintf(" | %.1f / %.1f (%.1fx)", pair[0], pair[1], pair[1]/pair[0])
		}
		t.Log(row + " |")
	}
	if len(ratios[0]) == 0 {
		t.Fatal("no project was measured")
	}
	t.Logf("geometric means: generation %.1fx, time %.1fx, memory %.1fx", mean(ratios[0]), mean(ratios[1]), mean(ratios[2]))
}

// uses returns, for each side, the arguments of testdata/load.py for the first kind. It runs the peer's once, and
// returns nil if that fails.
func uses(t *testing.T, crds, theirs string) [][]string {
	sdk, err := gen.Load(t.Context(), &config.Config{Name: "crds", CRDs: []string{crds}}, gen.Options{})
	must(t, err)
	module := sdk.Package.Modules[0]
	group, _, _ := strings.Cut(module.Group, ".")
	kind := module.Resources[0].CRD.Kind
	use := [][]string{
		{"load.py", "pulumi_crds." + strings.ReplaceAll(module.Path, "/", "."), kind},
		{"load.py", "pulumi_crds." + strings.ReplaceAll(group, "-", "_") + "." + module.Version, kind},
	}
	repairImports(t, filepath.Join(theirs, "pulumi_crds"))
	// The peer's package asks for its own version, which pip would have recorded.
	must(t, os.CopyFS(theirs, fstest.MapFS{"pulumi_crds-1.0.0.dist-info/METADATA": {Data: []byte("Name: pulumi_crds\nVersion: 1.0.0\n")}}))
	if _, err := pip.Run("testdata", []string{theirs}, use[1]...); err != nil {
		t.Log(err)
		return nil
	}
	return use
}

// medians takes figures from both sides in turn, and returns a pair for each figure.
func medians(runs int, measure func(side int) []float64) (pairs [][2]float64) {
	var all [2][][]float64
	for range runs {
		for side := range all {
			all[side] = append(all[side], measure(side))
		}
	}
	pairs = make([][2]float64, len(all[0][0]))
	for i := range pairs {
		for side, figures := range all {
			slices.SortFunc(figures, func(a, b []float64) int { return int(math.Copysign(1, a[i]-b[i])) })
			pairs[i][side] = figures[runs/2][i]
		}
	}
	return pairs
}

func mean(ratios []float64) float64 {
	var sum float64
	for _, ratio := range ratios {
		sum += math.Log(ratio)
	}
	return math.Exp(sum / float64(len(ratios)))
}

// cpu runs a command, and returns its milliseconds of CPU time.
func cpu(t *testing.T, args []string) (float64, error) {
	command := exec.CommandContext(t.Context(), args[0], args[1:]...)
	if output, err := command.CombinedOutput(); err != nil {
		return 0, fmt.Errorf("%s: %w\n%s", args[0], err, output)
	}
	return float64((command.ProcessState.UserTime() + command.ProcessState.SystemTime()).Milliseconds()), nil
}

// repairImports undoes a fault that the peer has only when it is built with Go 1.26: paths to its root are one level short.
func repairImports(t *testing.T, root string) {
	toRoot := regexp.MustCompile(`(?m)^from \.+ import (_utilities|\w+ as _\w+)$`)
	for depth, dots := range map[string]string{"*/": "..", "*/*/": "..."} {
		files, err := filepath.Glob(filepath.Join(root, depth+"*.py"))
		must(t, err)
		for _, file := range files {
			source, err := os.ReadFile(file)
			must(t, err)
			must(t, os.WriteFile(file, toRoot.ReplaceAll(source, []byte("from "+dots+" import $1")), 0o600))
		}
	}
}
