// Command report runs the corpus checks and prints a table. Usage: report DIR [PROJECT]...
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/crd2sdk/crd2sdk/tests/corpus/checks"
	"github.com/crd2sdk/crd2sdk/tests/internal/corpus"
)

// Pulumi's packages silence the default logger.
var stderr = log.New(os.Stderr, "", 0)

func main() {
	if len(os.Args) < 2 {
		stderr.Fatal("usage: make corpus CORPUS=DIR [PROJECTS='a b']")
	}
	projects, err := corpus.Projects(os.Args[1], os.Args[2:]...)
	if err != nil {
		stderr.Fatal(err)
	}
	results, err := checks.Check(context.Background(), projects, func(name string) { stderr.Println(name) })
	if err != nil {
		stderr.Fatal(err)
	}
	fmt.Println("| Project | Kinds | Warnings | go vet | Resources | Default values | Precise values | Documented values |\n| --- | --- | --- | --- | --- | --- | --- | --- |")
	var passed, exact, examples int
	for _, r := range results {
		defaults, leaves := "no chart", "|"
		if r.Chart != "" {
			defaults = verdict(r.Values)
			leaves = fmt.Sprintf("%.1f%% | %.1f%%", r.Leaves.Percent(r.Leaves.Precise), r.Leaves.Percent(r.Leaves.Documented))
		}
		fmt.Printf("| %s | %d | %d | %s | %d of %d | %s | %s |\n", r.Name, r.Kinds, len(r.Warnings), verdict(r.Vet), r.Exact, len(r.Examples), defaults, leaves)
		exact, examples = exact+r.Exact, examples+len(r.Examples)
		if r.Err() == nil {
			passed++
		}
	}
	fmt.Printf("\n%d of %d projects pass every check; %d of %d resources round-trip.\n", passed, len(results), exact, examples)
	targets := corpus.MeasureTargets(context.Background(), projects)
	fmt.Print("\n", targets.Table())
	for _, fault := range targets.Fit.Faults {
		stderr.Println(fault.Error())
	}
	if err := targets.Err(); err != nil {
		stderr.Printf("\n%v", err)
	}
	for _, r := range results {
		if err := r.Err(); err != nil {
			stderr.Printf("\n%s: %v", r.Name, err)
		}
	}
	if passed < len(results) || targets.Err() != nil {
		os.Exit(1)
	}
}

func verdict(err error) string {
	if err != nil {
		return "FAIL"
	}
	return "ok"
}
