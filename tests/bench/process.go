//go:build unix

package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// cost is what a process and its children used. The memory is that of the largest.
type cost struct {
	wall, cpu time.Duration
	megabytes float64
	err       error
}

func measure(dir string, command ...string) cost {
	var stderr bytes.Buffer
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	start := time.Now()
	err := cmd.Run()
	c := cost{wall: time.Since(start)}
	if err != nil {
		c.err = fmt.Errorf("%s: %w: %.600s", filepath.Base(command[0]), err, &stderr)
	}
	if state := cmd.ProcessState; state != nil {
		c.cpu, c.megabytes = state.UserTime()+state.SystemTime(), float64(state.SysUsage().(*syscall.Rusage).Maxrss)/1024
		if runtime.GOOS == "darwin" {
			c.megabytes /= 1024
		}
	}
	return c
}

// median runs something several times, and returns the run with the middle wall time.
func median(run func() cost) cost {
	costs := make([]cost, *runs)
	for i := range costs {
		if costs[i] = run(); costs[i].err != nil {
			return costs[i]
		}
	}
	slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(a.wall, b.wall) })
	return costs[len(costs)/2]
}

// generate measures a command that fills the empty folder out.
func generate(out string, command ...string) cost {
	return median(func() cost {
		if err := os.RemoveAll(out); err != nil {
			return cost{err: err}
		}
		return measure(".", command...)
	})
}

// compile builds the packages below dir, which the build cache has never seen, after all that they import.
func compile(dir string) cost {
	list := exec.Command("go", "list", "-deps", "-f", "{{if .DepOnly}}{{.ImportPath}}{{end}}", "./...")
	list.Dir, list.Stderr = dir, os.Stderr
	dependencies, err := list.Output()
	if err != nil {
		return cost{err: err}
	}
	if warm := measure(dir, append([]string{"go", "build"}, strings.Fields(string(dependencies))...)...); warm.err != nil {
		return warm
	}
	return measure(dir, "sh", "-c", "ulimit -d "+strconv.Itoa(*memoryCap<<10)+" && exec go build ./...")
}

// hitCap reports whether a compiler was stopped by the memory cap, which makes its figures lower bounds.
func (c cost) hitCap() bool {
	return c.err != nil && (strings.Contains(c.err.Error(), "out of memory") || strings.Contains(c.err.Error(), "cannot allocate memory"))
}

// size is that of the files below a folder. All that an SDK ships counts, not only its Go.
type size struct{ lines, bytes int }

func sizeOf(dir string) (s size) {
	must(filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(name)
		s.lines, s.bytes = s.lines+bytes.Count(data, []byte("\n")), s.bytes+len(data)
		return err
	}))
	return s
}
