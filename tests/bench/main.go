//go:build unix

// Command bench measures crd2sdk beside a baseline, in one run, and prints Markdown tables. Run it as
// `make bench CORPUS=DIR`. It imports nothing large, because a child's peak memory starts from its parent's.
package main

import (
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

var (
	crd2sdk   = flag.String("crd2sdk", "crd2sdk", "the `binary` to measure")
	parts     = flag.String("parts", "generate,compile,scale,commands", "what to measure")
	runs      = flag.Int("runs", 5, "how often to run each command but the compiler")
	memoryCap = flag.Int("memory-cap", 8192, "the `megabytes` that one compiler process may take")
	maxLines  = flag.Int("max-lines", math.MaxInt, "do not compile a baseline SDK of more `lines` than this")
	keepFile  = flag.String("keep", "", "keep each project's builds in this `file`, and do not repeat those that it has")
	chartFile = flag.String("chart", "", "draw the ratios into this SVG `file`")
)

// comparison is one project's CRDs through both generators.
type comparison struct {
	name           string
	ours, baseline side
}

type side struct {
	generate cost
	size     size
	builds
}

func main() {
	log.SetFlags(0)
	if flag.Parse(); flag.NArg() == 0 {
		log.Fatal("usage: make bench CORPUS=DIR [PROJECTS='a b'] [BENCHFLAGS=...]")
	}
	// It is in the tests module, which has the SDKs' dependencies. A new name keeps them out of the build cache.
	must(os.MkdirAll("_work", 0o777))
	work, err := os.MkdirTemp("_work", "bench")
	must(err)
	defer func() { must(os.RemoveAll(work)) }()

	*crd2sdk = installed(work, *crd2sdk)
	corpus := flag.Arg(0)
	projects := func(folder string) []string {
		found, _ := filepath.Glob(filepath.Join(corpus, "*", folder))
		return slices.DeleteFunc(found, func(dir string) bool { return flag.NArg() > 1 && !slices.Contains(flag.Args()[1:], projectOf(dir)) })
	}
	fmt.Printf("%s, %s/%s, %d cores\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	if wanted("generate") || wanted("compile") {
		loadResults()
		baseline := newBaseline(work)
		var comparisons []comparison
		for _, crds := range projects("crds") {
			comparisons = append(comparisons, compare(work, crds, baseline))
		}
		report(comparisons)
		if wanted("compile") {
			reportPrograms(comparisons)
		}
	}
	if wanted("scale") {
		scale(work, projects("crds"))
	}
	if wanted("commands") {
		commands(work, projects("chart"))
	}
}

func wanted(part string) bool { return slices.Contains(strings.Split(*parts, ","), part) }

func projectOf(dir string) string { return filepath.Base(filepath.Dir(dir)) }

func importPath(dir string) string {
	return path.Join("github.com/crd2sdk/crd2sdk/tests", filepath.ToSlash(dir))
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// installed returns a copy of a program. On Linux, a file that the linker has just written is mapped in large
// pieces, which adds tens of megabytes to the peak memory of whatever runs it.
func installed(work, program string) string {
	copied := absolute(filepath.Join(work, filepath.Base(program)))
	must(measure(".", "cp", program, copied).Err())
	return copied
}

// newBaseline returns a function that gives the baseline's command line.
func newBaseline(work string) func(out, crds string) []string {
	if peer := os.Getenv("CRD2PULUMI"); peer != "" {
		fmt.Println("Baseline: crd2pulumi")
		peer = installed(work, peer)
		return func(out, crds string) []string {
			files, _ := filepath.Glob(filepath.Join(crds, "*.y*ml"))
			return append([]string{peer, "--goPath", out}, files...)
		}
	}
	fmt.Println("Baseline: Pulumi's Go generator, with one type for each path")
	must(measure(".", "go", "build", "-o", filepath.Join(work, "built", "stock"), "./bench/stock").Err())
	stock := installed(work, filepath.Join(work, "built", "stock"))
	return func(out, crds string) []string { return []string{stock, out, importPath(out), crds} }
}

func ours(out, crds string) []string {
	return []string{*crd2sdk, "generate", "--name", "bench", "--crds", crds, "--go-out", out}
}

func compare(work, crds string, baseline func(out, crds string) []string) comparison {
	c := comparison{name: projectOf(crds)}
	oursOut, baselineOut := filepath.Join(work, c.name+"-ours"), filepath.Join(work, c.name+"-baseline")
	c.ours.generate, c.baseline.generate = generate(oursOut, ours(oursOut, crds)...), generate(baselineOut, baseline(baselineOut, crds)...)
	must(c.ours.generate.Err())
	c.ours.size = sizeOf(oursOut)
	if err := c.baseline.generate.Err(); err != nil {
		log.Printf("%s, baseline: %.200v", c.name, err)
	} else {
		c.baseline.size = sizeOf(baselineOut)
	}
	if wanted("compile") {
		both := kept(c.name, func() (both [2]builds) {
			both[0] = buildOurs(oursOut, filepath.Dir(crds))
			if c.baseline.generate.Err() == nil && c.baseline.size.lines <= *maxLines {
				both[1] = buildBaseline(baselineOut, filepath.Dir(crds))
			}
			return both
		})
		c.ours.builds, c.baseline.builds = both[0], both[1]
		log.Printf("%s: compiled in %.0f and %.0f CPU s %s", c.name, both[0].SDK.CPU.Seconds(), both[1].SDK.CPU.Seconds(), both[1].SDK.Failure)
	}
	must(os.RemoveAll(oursOut))
	must(os.RemoveAll(baselineOut))
	return c
}
