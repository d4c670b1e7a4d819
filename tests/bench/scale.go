//go:build unix

package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"time"
)

var groupLine = regexp.MustCompile(`(?m)^(  group: )`)

// scale generates from the largest project, and from ten copies of it in groups of their own.
func scale(work string, projects []string) {
	largest := slices.MaxFunc(projects, func(a, b string) int { return sizeOf(a).bytes - sizeOf(b).bytes })
	files, _ := filepath.Glob(filepath.Join(largest, "*"))
	tenfold := filepath.Join(work, "tenfold")
	must(os.MkdirAll(tenfold, 0o777))
	for _, file := range files {
		data, err := os.ReadFile(file)
		must(err)
		for i := range 10 {
			prefix := "copy" + strconv.Itoa(i)
			must(os.WriteFile(filepath.Join(tenfold, prefix+filepath.Base(file)), groupLine.ReplaceAll(data, []byte("${1}"+prefix)), 0o666))
		}
	}
	printHeader("Input", "Input, MB", "Generate, s", "Generate, MB", "Again, s", "Files rewritten")
	out := filepath.Join(work, "scale")
	for i, crds := range []string{largest, tenfold} {
		first := generate(out, ours(out, crds)...)
		must(first.Err())
		since := time.Now()
		again := measure(".", ours(out, crds)...)
		must(again.Err())
		printRow(projectOf(largest)+[]string{"", ", ten times"}[i], fmt.Sprintf("%.0f", float64(sizeOf(crds).bytes)/1e6),
			seconds(first), fmt.Sprintf("%.0f", first.Megabytes), seconds(again), strconv.Itoa(modifiedSince(out, since)))
	}
}

func seconds(c cost) string { return fmt.Sprintf("%.2f", c.Wall.Seconds()) }

func modifiedSince(dir string, since time.Time) (count int) {
	must(filepath.Walk(dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() && info.ModTime().After(since) {
			count++
		}
		return err
	}))
	return count
}
