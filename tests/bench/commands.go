//go:build unix

package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// commands times every other way in, for each project that has a chart.
func commands(work string, charts []string) {
	must(os.Setenv("CRD2SDK_CACHE_DIR", absolute(filepath.Join(work, "cache"))))
	fmt.Print("\nSeconds for the chart with its CRDs. Start-up is what importing the whole Go SDK adds to a Pulumi program's.\n")
	printHeader("Project", "Go", "TypeScript", "Terraform", "Schema", "check", "diff", "convert", "bump", "Start-up")
	bare := startUp(filepath.Join(work, "bare"), "")
	for _, chart := range charts {
		project, dir := filepath.Dir(chart), filepath.Join(work, "commands", projectOf(chart))
		inputs, render := chartInputs(project)
		command := func(name string, more ...string) []string {
			return slices.Concat([]string{*crd2sdk, name}, inputs, more)
		}
		timed := func(command ...string) string { return cell(median(func() cost { return measure(".", command...) })) }

		cells := []string{projectOf(chart)}
		for _, output := range []string{"go", "nodejs", "terraform", "schema"} {
			out := filepath.Join(dir, output)
			cells = append(cells, cell(generate(out, command("generate", "--"+output+"-out", out)...)))
		}
		sdk := filepath.Join(dir, "go")
		cells = append(cells, timed(command("check", "--go-out", sdk)...), timed(slices.Concat([]string{*crd2sdk, "diff", chart, chart}, render)...), "")
		if examples := filepath.Join(project, "examples"); exists(examples) {
			cells[len(cells)-1] = timed(command("convert", examples)...)
		}
		added := startUp(filepath.Join(dir, "program"), sdk)
		added.Wall -= bare.Wall
		printRow(append(cells, cell(bump(filepath.Join(dir, "bump"), chart, render)), fmt.Sprintf("%.3f", added.Wall.Seconds()))...)
	}
}

// chartInputs returns the flags that name a project's chart and CRDs, and those of them that let the chart render.
func chartInputs(project string) (inputs, render []string) {
	if values := filepath.Join(project, "render-values.yaml"); exists(values) {
		render = []string{"-f", values}
	}
	inputs = append([]string{"--name", "bench", "--chart", filepath.Join(project, "chart")}, render...)
	if crds := filepath.Join(project, "crds"); exists(crds) {
		inputs = append(inputs, "--crds", crds)
	}
	return inputs, render
}

func cell(c cost) string {
	must(c.Err())
	return seconds(c)
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}

func absolute(name string) string {
	name, err := filepath.Abs(name)
	must(err)
	return name
}

// bump publishes the chart in two versions on loopback, and times the step from one to the other.
func bump(dir, chart string, render []string) cost {
	repository := filepath.Join(dir, "repository")
	for _, version := range []string{"100.0.0", "100.1.0"} {
		must(measure(".", "helm", "package", chart, "--version", version, "--destination", repository).Err())
	}
	server := httptest.NewServer(http.FileServer(http.Dir(repository)))
	defer server.Close()
	must(measure(".", "helm", "repo", "index", repository, "--url", server.URL).Err())
	archives, _ := filepath.Glob(filepath.Join(repository, "*-100.0.0.tgz"))
	name := strings.TrimSuffix(filepath.Base(archives[0]), "-100.0.0.tgz")
	return median(func() cost {
		sdk := filepath.Join(dir, "sdk")
		must(os.RemoveAll(sdk))
		must(os.MkdirAll(sdk, 0o777))
		must(measure(sdk, slices.Concat([]string{*crd2sdk, "init", "--name", "bench", "--chart", name, "--repo", server.URL, "--chart-version", "100.0.0", "--go-out", "go"}, render)...).Err())
		must(measure(sdk, *crd2sdk, "generate").Err())
		return measure(sdk, *crd2sdk, "bump")
	})
}

// startUp times a program that imports Pulumi and every package of an SDK, and does nothing.
func startUp(dir, sdk string) cost {
	source := "package main\n\nimport _ \"github.com/pulumi/pulumi/sdk/v3/go/pulumi\"\n"
	if sdk != "" {
		docs, _ := filepath.Glob(filepath.Join(sdk, "*", "*", "doc.go"))
		for _, doc := range append(docs, filepath.Join(sdk, "doc.go")) {
			if !strings.Contains(doc, "internal") {
				source += fmt.Sprintf("import _ %q\n", importPath(filepath.Dir(doc)))
			}
		}
	}
	must(os.MkdirAll(dir, 0o777))
	must(os.WriteFile(filepath.Join(dir, "main.go"), []byte(source+"\nfunc main() {}\n"), 0o666))
	must(measure(dir, "go", "build", "-o", "program", ".").Err())
	c := median(func() cost { return measure(".", absolute(filepath.Join(dir, "program"))) })
	must(c.Err())
	return c
}
