//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// builds are what the compiler takes for one generator's output.
type builds struct {
	SDK cost
	// Program installs the chart and declares one resource of Kind. Kubernetes is for the packages of
	// pulumi-kubernetes that it imports, which a user's first build compiles too.
	Program, Kubernetes cost
	Kind                string
}

func buildOurs(sdk, project string) (b builds) {
	b.SDK = compile(sdk, "./...")
	must(b.SDK.Err())
	if k := commonestKind(project); k.name != "" {
		withChart := sdk + "-chart"
		inputs, _ := chartInputs(project)
		must(measure(".", slices.Concat([]string{*crd2sdk, "generate", "--go-out", withChart}, inputs)...).Err())
		program := writeProgram(withChart, k, importPath(withChart), `NewBench(ctx, "operator", nil)`)
		b.Kind, b.Kubernetes = k.name, compileKubernetes(program)
		b.Program = compile(withChart, k.packageIn(withChart), ".").plus(compile(program, "."))
		must(b.Program.Err())
	}
	return b
}

// buildBaseline compiles each package once, since some take minutes: first those that the program needs.
func buildBaseline(sdk, project string) (b builds) {
	k := commonestKind(project)
	if k.name == "" {
		return builds{SDK: compile(sdk, "./...")}
	}
	program := writeProgram(sdk, k, kubernetesModule+"/go/kubernetes/helm/v3", `NewRelease(ctx, "operator", nil)`)
	b.Kind, b.Kubernetes = k.name, compileKubernetes(program)
	needed := compile(sdk, k.packageIn(sdk))
	b.SDK, b.Program = needed, needed
	if needed.Err() == nil {
		b.SDK, b.Program = needed.plus(compile(sdk, "./...")), needed.plus(compile(program, "."))
	}
	return b
}

// dependencies returns the packages that those in dir import, and that this run has not written.
func dependencies(dir string, patterns ...string) []string {
	list := exec.Command("go", append([]string{"list", "-deps"}, patterns...)...)
	list.Dir, list.Stderr = dir, os.Stderr
	all, err := list.Output()
	must(err)
	return slices.DeleteFunc(strings.Fields(string(all)), func(name string) bool { return strings.HasPrefix(name, importPath("_work")) })
}

// compile builds packages that the build cache has never seen, after their dependencies.
func compile(dir string, patterns ...string) cost {
	must(measure(dir, append([]string{"go", "build"}, dependencies(dir, patterns...)...)...).Err())
	return measure(dir, append([]string{"sh", "-c", "ulimit -d " + strconv.Itoa(*memoryCap<<10) + ` && exec go build "$@"`, "sh"}, patterns...)...)
}

const kubernetesModule = "github.com/pulumi/pulumi-kubernetes/sdk/v4"

// compileKubernetes sums the packages of pulumi-kubernetes that a program imports. Each is compiled once.
func compileKubernetes(program string) (sum cost) {
	for _, name := range dependencies(program, ".") {
		if !strings.HasPrefix(name, kubernetesModule+"/") {
			continue
		}
		if _, known := results.Kubernetes[name]; !known {
			results.Kubernetes[name] = compileAfresh(name, program)
		}
		sum = sum.plus(results.Kubernetes[name])
	}
	return sum
}

// compileAfresh measures one package, whether the build cache has it or not, less the go command's own time.
func compileAfresh(name, unique string) cost {
	must(measure(".", append([]string{"go", "build"}, slices.DeleteFunc(dependencies(".", name), func(d string) bool { return d == name })...)...).Err())
	build := []string{"go", "build", name}
	stale, err := exec.Command("go", "list", "-f", "{{.Stale}}", name).Output()
	must(err)
	if strings.TrimSpace(string(stale)) == "false" {
		// This flag changes nothing but the key in the cache.
		build = slices.Insert(build, 2, "-gcflags=-D=/"+filepath.ToSlash(unique))
	}
	c, again := measure(".", build...), measure(".", build...)
	must(c.Err())
	c.CPU -= again.CPU
	return c
}

// hitCap reports whether a compiler was stopped by the memory cap, which makes its figures lower bounds.
func (c cost) hitCap() bool {
	return strings.Contains(c.Failure, "out of memory") || strings.Contains(c.Failure, "cannot allocate memory")
}
