package validate_test

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/tests/internal/corpus"
	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

// BenchmarkValidate runs the three tools in turn on copies of a project's examples, and reports the medians of their
// wall and CPU times in milliseconds. kubeconform gets its schemas ready made. A run is stopped after a minute.
func BenchmarkValidate(b *testing.B) {
	rig.Need(b, "kubeconform", "kubectl-validate")
	crd2sdk := filepath.Join(b.TempDir(), "crd2sdk")
	rig.Output(b, exec.CommandContext(b.Context(), "go", "build", "-C", rig.Path("."), "-o", crd2sdk, "./cmd/crd2sdk"))
	// kubectl-validate asks a cluster first. This one answers at once that it has nothing.
	noCluster := httptest.NewServer(http.NotFoundHandler())
	defer noCluster.Close()
	for _, p := range corpus.All(b, strings.Fields(*projects)...) {
		ready := schemas(b, config.Config{Name: p.Name, CRDs: []string{p.CRDs}})
		for _, files := range []int{1, 5000} {
			b.Run(fmt.Sprint(p.Name, "/", files), func(b *testing.B) {
				dir := b.TempDir()
				for i := range files {
					write(b, filepath.Join(dir, fmt.Sprint(i, ".yaml")), p.Examples[i%len(p.Examples)].Data)
				}
				commands := [][]string{
					{crd2sdk, "validate", "--crds", p.CRDs, dir},
					slices.Concat([]string{"kubeconform", "-summary"}, kubeconformArgs(ready), []string{dir}),
					{"kubectl-validate", "--kube-server", noCluster.URL, "--local-crds", p.CRDs, dir},
				}
				// Each must have checked the files, and not given up early.
				proofs := []string{fmt.Sprintf(" in %d resource", files), "Errors: 0, Skipped: 0", "OK"}
				times := map[string][]time.Duration{}
				for b.Loop() {
					for i, command := range commands {
						// On many files kubectl-validate takes up to minutes, and one run shows that.
						if files > 1 && i == 2 && len(times["kubectl-validate-cpu"]) > 0 {
							continue
						}
						ctx, cancel := context.WithTimeout(b.Context(), time.Minute)
						cmd, started := exec.CommandContext(ctx, command[0], command[1:]...), time.Now()
						cmd.Env = append(os.Environ(), "GOGC=", "KUBECONFIG="+os.DevNull)
						// Some examples are invalid, so the exit status says nothing.
						if output, _ := cmd.CombinedOutput(); ctx.Err() == nil && !bytes.Contains(output, []byte(proofs[i])) {
							b.Fatalf("%v: %.1000s", cmd, output)
						}
						cancel()
						tool := filepath.Base(command[0])
						times[tool+"-wall"] = append(times[tool+"-wall"], time.Since(started))
						times[tool+"-cpu"] = append(times[tool+"-cpu"], cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
					}
				}
				for unit, all := range times {
					slices.Sort(all)
					b.ReportMetric(float64(all[len(all)/2].Milliseconds()), unit)
				}
			})
		}
	}
}
