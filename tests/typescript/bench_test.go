package typescript

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/crd2sdk/crd2sdk/tests/internal/npm"
	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

// importTime prints the milliseconds that loading a package and the first class of a module takes, beyond Pulumi's own.
const importTime = `require("@pulumi/pulumi");
const start = performance.now(), module = process.argv[2].split(".").reduce((value, key) => value[key], require(process.argv[1]));
module[process.argv[3]].name;
console.log(performance.now() - start);`

// BenchmarkBesideCrd2pulumi reports our cost and that of the binary at $CRD2PULUMI for three projects of $CORPUS: the
// CPU time of generation and of the peer's tsc, which we do not need, and the time of an import. Use -benchtime 1x: it repeats what is quick, and takes medians.
func BenchmarkBesideCrd2pulumi(b *testing.B) {
	peer, corpus := os.Getenv("CRD2PULUMI"), os.Getenv("CORPUS")
	if peer == "" || corpus == "" {
		b.Skip("CRD2PULUMI or CORPUS is not set")
	}
	sdks, err := sdkFolder()
	must(b, err)
	binary := filepath.Join(work, "crd2sdk")
	_, err = npm.Run(rig.Path(""), "go", "build", "-o", binary, "./cmd/crd2sdk")
	must(b, err)

	for _, p := range []struct{ name, ourModule, peerModule, class string }{
		{"cert-manager", "certmanager.v1", "cert_manager.v1", "Issuer"},
		{"istio", "networking.v1", "networking.v1", "Gateway"},
		{"prometheus-operator", "monitoring.v1", "monitoring.v1", "Prometheus"},
	} {
		b.Run(p.name, func(b *testing.B) {
			crds, err := filepath.Glob(filepath.Join(corpus, p.name, "crds", "*.yaml"))
			must(b, err)
			ours, theirs := filepath.Join(sdks, p.name+"-ours"), filepath.Join(sdks, p.name+"-peer")
			report := func(metric string, runs int, our, their func() float64) {
				var a, c []float64
				for range runs {
					a, c = append(a, our()), append(c, their())
				}
				slices.Sort(a)
				slices.Sort(c)
				b.ReportMetric(a[runs/2], metric+"-ms")
				b.ReportMetric(c[runs/2], metric+"-peer-ms")
			}
			report("generate", 3, cpu(b, binary, "generate", "--name", p.name, "--crds", filepath.Dir(crds[0]), "--nodejs-out", ours),
				cpu(b, peer, append([]string{"--force", "--nodejsPath", theirs}, crds...)...))
			repairImports(b, theirs)
			b.ReportMetric(cpu(b, npm.Module(".bin/tsc"), "-p", theirs, "--skipLibCheck")(), "tsc-peer-ms")
			// The peer's compiled code reads its version from here.
			must(b, os.Link(filepath.Join(theirs, "package.json"), filepath.Join(theirs, "bin", "package.json")))
			load := func(dir, module string) func() float64 {
				return func() float64 {
					output, err := npm.Run(sdks, "node", "-e", importTime, dir, module, p.class)
					must(b, err)
					milliseconds, err := strconv.ParseFloat(strings.TrimSpace(output), 64)
					must(b, err)
					return milliseconds
				}
			}
			report("import", 21, load(ours, p.ourModule), load(filepath.Join(theirs, "bin", "index.js"), p.peerModule))
			b.ReportMetric(0, "ns/op")
		})
	}
}

// repairImports undoes a fault that the peer has only when it is built with Go 1.26: paths to its root are one level short.
func repairImports(b *testing.B, root string) {
	toRoot := regexp.MustCompile(`from "[./]+/(utilities|types/input|types/output)"`)
	for _, depth := range []string{"*/", "*/*/"} {
		files, err := filepath.Glob(filepath.Join(root, depth+"*.ts"))
		must(b, err)
		for _, file := range files {
			source, err := os.ReadFile(file)
			must(b, err)
			must(b, os.WriteFile(file, toRoot.ReplaceAll(source, []byte(`from "`+strings.ReplaceAll(depth, "*", "..")+`$1"`)), 0o600))
		}
	}
}

// cpu returns a function that runs a command, and returns its milliseconds of CPU time.
func cpu(b *testing.B, program string, args ...string) func() float64 {
	return func() float64 {
		command := exec.CommandContext(b.Context(), program, args...)
		if output, err := command.CombinedOutput(); err != nil {
			b.Fatalf("%s: %v\n%s", program, err, output)
		}
		return float64((command.ProcessState.UserTime() + command.ProcessState.SystemTime()).Milliseconds())
	}
}
