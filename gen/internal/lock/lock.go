// Package lock reads and writes crd2sdk.lock, which records what an SDK was generated from and how its names
// were settled. A nil [Lock] pins nothing.
package lock

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/internal/fileset"
	"github.com/crd2sdk/crd2sdk/gen/internal/names"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// Format is the newest format that this package reads, and the one that it writes.
const Format = 1

// Lock is the content of a lock file. It holds no credentials and no absolute paths.
type Lock struct {
	Format int `yaml:"format"`
	// Generator is the version of crd2sdk that wrote it.
	Generator string `yaml:"generator"`
	Chart     Chart  `yaml:"chart,omitempty"`
	// Inputs are the CRDs, the values files and the schemas that a $ref leads to, sorted by Source.
	Inputs []Input `yaml:"inputs,omitempty"`
	// Names keeps later runs from renaming a type or a package.
	Names names.Ledger `yaml:"names,omitempty"`
	// Released is missing from the locks of the first crd2sdk.
	Released *Release `yaml:"released,omitempty"`

	// File is where the lock is kept.
	File string `yaml:"-"`
}

// Chart is the chart that was read.
type Chart struct {
	Source  string `yaml:"source"`
	Version string `yaml:"version"`
	Digest  string `yaml:"digest,omitempty"`
}

// Input is a file, folder, URL or cluster that was read.
type Input struct {
	Source string `yaml:"source"`
	Digest string `yaml:"digest"`
}

// Release is the SDK as it was when it got its version. Only a new version replaces it.
type Release struct {
	Version string `yaml:"version"`
	// Upstream is the version of the chart, or of the CRDs' project.
	Upstream string `yaml:"upstream,omitempty"`
	// API is the text form of a compat.API.
	API string `yaml:"api"`
}

// Read returns the lock in file, or nil if there is no such file.
func Read(file string) (*Lock, error) {
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	refuse := func(line int, format string, args ...any) (*Lock, error) {
		return nil, diag.Diagnostic{Pos: diag.Pos{File: file, Line: line}, Message: fmt.Sprintf(format, args...)}
	}
	if at := bytes.Index(data, []byte("\n<<<<<<< ")); at >= 0 {
		return refuse(bytes.Count(data[:at], []byte("\n"))+2, "a merge conflict; keep one side, then run `crd2sdk generate`")
	}
	var diags diag.List
	documents := yamldoc.Parse(file, data, &diags)
	if err := diags.Err(); err != nil {
		return nil, err
	}
	var root *yaml.Node
	if len(documents) == 1 {
		root = documents[0]
	}
	const advice = "restore it from version control, or delete it to start again"
	l := &Lock{File: file}
	if format, _ := strconv.Atoi(yamldoc.Text(root, "format")); format > Format {
		return refuse(yamldoc.Get(root, "format").Line, "the lock has format %d, and this crd2sdk reads up to format %d; upgrade crd2sdk (the lock is from version %s)",
			format, Format, yamldoc.Text(root, "generator"))
	} else if format < 1 {
		return refuse(1, "not a crd2sdk lock, since it names no format; %s", advice)
	} else if err := root.Decode(l); err != nil {
		return refuse(0, "damaged (%s); %s", strings.Join(strings.Fields(err.Error()), " "), advice)
	}
	return l, nil
}

// Set returns the lock as a file to write.
func (l *Lock) Set() (fileset.Set, error) {
	text := bytes.NewBufferString("# " + fileset.Marker + "\n# Commit this file: it pins the inputs, and keeps the SDK's names from changing.\n")
	encoder := yaml.NewEncoder(text)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(l), encoder.Close()); err != nil {
		return fileset.Set{}, err
	}
	return fileset.Set{Dir: filepath.Dir(l.File), Loose: true, Files: []fileset.File{{Path: filepath.Base(l.File), Data: text.Bytes()}}}, nil
}

// WithoutDigests returns a lock that keeps the chart's version and the names, and accepts any content.
func (l *Lock) WithoutDigests() *Lock {
	if l == nil {
		return nil
	}
	open := *l
	open.Chart.Digest, open.Inputs = "", nil
	return &open
}

// ChartVersion returns the locked version of the chart from source, if any.
func (l *Lock) ChartVersion(source string) string {
	if l == nil || l.Chart.Source != source {
		return ""
	}
	return l.Chart.Version
}

// ChartDigest returns the locked digest of a chart's version, if any. The empty version matches every one.
func (l *Lock) ChartDigest(source, version string) string {
	if locked := l.ChartVersion(source); locked == "" || version != "" && version != locked {
		return ""
	}
	return l.Chart.Digest
}

// Digest returns the locked digest of an input, if any.
func (l *Lock) Digest(source string) string {
	if l != nil {
		for _, input := range l.Inputs {
			if input.Source == source {
				return input.Digest
			}
		}
	}
	return ""
}

// ChangedError is the refusal of an input whose content is not what was locked.
type ChangedError struct{ diag.Diagnostic }

func (e ChangedError) Unwrap() error { return e.Diagnostic }

// Verify refuses an input whose digest is not the pinned one. Nothing pinned accepts all.
func (l *Lock) Verify(input, pinned, got string) error {
	if pinned == "" || pinned == got {
		return nil
	}
	return ChangedError{diag.Diagnostic{Pos: diag.Pos{File: l.File}, Message: fmt.Sprintf(
		"%s has changed since it was locked: its digest was %s and is now %s; if you trust the new content, run `crd2sdk generate --update-lock`",
		input, pinned, got)}}
}
