//go:build unix

package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"regexp"
)

type kind struct{ version, name string }

var (
	versionLine = regexp.MustCompile(`(?m)^apiVersion: \S+/(\w+)`)
	kindLine    = regexp.MustCompile(`(?m)^kind: (\w+)`)
)

// commonestKind returns the kind that a project has most examples of. It is empty for a project with no chart.
func commonestKind(project string) (commonest kind) {
	if !exists(filepath.Join(project, "chart")) {
		return commonest
	}
	files, _ := filepath.Glob(filepath.Join(project, "examples", "*"))
	counts := map[kind]int{}
	for _, file := range files {
		data, err := os.ReadFile(file)
		must(err)
		if version, name := versionLine.FindSubmatch(data), kindLine.FindSubmatch(data); version != nil && name != nil {
			k := kind{string(version[1]), string(name[1])}
			if counts[k]++; counts[k] > counts[commonest] {
				commonest = k
			}
		}
	}
	return commonest
}

// packageIn returns the import path of the package that has the kind's constructor.
func (k kind) packageIn(sdk string) (found string) {
	must(filepath.WalkDir(sdk, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || filepath.Base(filepath.Dir(name)) != k.version {
			return err
		}
		data, err := os.ReadFile(name)
		if bytes.Contains(data, []byte("\nfunc New"+k.name+"(")) {
			found = importPath(filepath.Dir(name))
			return fs.SkipAll
		}
		return err
	}))
	if found == "" {
		log.Fatalf("%s has no %s of version %s", sdk, k.name, k.version)
	}
	return found
}

const programSource = `package main

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	chart %q
	kinds %q
)

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		if _, err := chart.%s; err != nil {
			return err
		}
		_, err := kinds.New%s(ctx, "one", &kinds.%[4]sArgs{})
		return err
	})
}
`

// writeProgram writes a program beside an SDK, and returns its folder. install is a call into the package installer.
func writeProgram(sdk string, k kind, installer, install string) string {
	dir := sdk + "-program"
	must(os.MkdirAll(dir, 0o777))
	must(os.WriteFile(filepath.Join(dir, "main.go"), fmt.Appendf(nil, programSource, installer, k.packageIn(sdk), install, k.name), 0o666))
	return dir
}
