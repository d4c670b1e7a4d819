//go:build unix

package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"
)

// cost is what a process and its children used. The memory is that of the largest.
type cost struct {
	Wall, CPU time.Duration
	Megabytes float64
	Failure   string
}

// Err returns the failure, if there was one.
func (c cost) Err() error {
	if c.Failure == "" {
		return nil
	}
	return errors.New(c.Failure)
}

// plus returns the cost of c and then next.
func (c cost) plus(next cost) cost {
	return cost{c.Wall + next.Wall, c.CPU + next.CPU, max(c.Megabytes, next.Megabytes), cmp.Or(c.Failure, next.Failure)}
}

func measure(dir string, command ...string) cost {
	var stderr bytes.Buffer
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	start := time.Now()
	err := cmd.Run()
	c := cost{Wall: time.Since(start)}
	if err != nil {
		c.Failure = fmt.Sprintf("%s: %v: %.600s", filepath.Base(command[0]), err, &stderr)
	}
	if state := cmd.ProcessState; state != nil {
		c.CPU, c.Megabytes = state.UserTime()+state.SystemTime(), float64(state.SysUsage().(*syscall.Rusage).Maxrss)/1024
		if runtime.GOOS == "darwin" {
			c.Megabytes /= 1024
		}
	}
	return c
}

// median runs something several times, and returns the run with the middle wall time.
func median(run func() cost) cost {
	costs := make([]cost, *runs)
	for i := range costs {
		if costs[i] = run(); costs[i].Err() != nil {
			return costs[i]
		}
	}
	slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(a.Wall, b.Wall) })
	return costs[len(costs)/2]
}

// generate measures a command that fills the empty folder out.
func generate(out string, command ...string) cost {
	return median(func() cost {
		must(os.RemoveAll(out))
		return measure(".", command...)
	})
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
