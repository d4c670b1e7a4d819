// Package validate checks a user's files against a chart and its CRDs, offline. Custom resources get the API server's
// verdict, and values files Helm's and that of the inferred types. Start at [Files].
package validate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"go.yaml.in/yaml/v3"
	"golang.org/x/sync/errgroup"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// Against is what the files are held to.
type Against struct {
	// CRDs are all that the inputs define, and Selected those whose objects are checked.
	CRDs, Selected []*model.CRD
	// Rest, if set, means that those are only some. It reads them all, and is called if an object's kind is missing.
	Rest func() ([]*model.CRD, error)
	// Chart is nil if there is none.
	Chart *Chart
}

// File is a file to check.
type File struct {
	yamldoc.File
	// Found marks a file that was found in a folder, and so may be neither manifests nor values.
	Found bool
	// Piped marks standard input, which must not be empty.
	Piped bool
}

// Files returns the findings in files. The error is for inputs that no file could be checked against.
func Files(ctx context.Context, against Against, files []File) (*Report, error) {
	c := &checker{kinds: newKinds(against.CRDs, against.Selected), chart: against.Chart}
	if against.Rest != nil {
		c.allKinds = sync.OnceValues(func() (kinds, error) {
			all, err := against.Rest()
			return newKinds(all, all), err
		})
	}
	reports := make([]Report, runtime.GOMAXPROCS(0))
	workers, ctx := errgroup.WithContext(ctx)
	var next atomic.Int64
	for i := range reports {
		workers.Go(func() error {
			for at := next.Add(1) - 1; at < int64(len(files)); at = next.Add(1) - 1 {
				if err := cmp.Or(ctx.Err(), c.file(ctx, files[at], &reports[i])); err != nil {
					return err
				}
			}
			return nil
		})
	}
	if err := workers.Wait(); err != nil {
		return nil, err
	}
	report := &Report{}
	for i := range reports {
		report.merge(&reports[i])
	}
	if c.chart != nil {
		report.Chart = c.chart.Helm.Name() + " " + c.chart.Helm.Metadata.Version
		if err := c.chart.checkBase(report); err != nil {
			return nil, err
		}
	}
	report.sort()
	return report, nil
}

type checker struct {
	kinds    kinds
	allKinds func() (kinds, error)
	chart    *Chart
}

func (c *checker) object(ctx context.Context, file string, object *yaml.Node, report *Report) (err error) {
	known := c.kinds
	// The group of a CRD has a dot.
	if group, _, _ := strings.Cut(yamldoc.Text(object, "apiVersion"), "/"); c.allKinds != nil && strings.Contains(group, ".") && known[group][yamldoc.Text(object, "kind")] == nil {
		if known, err = c.allKinds(); err != nil {
			return err
		}
	}
	return known.check(ctx, file, object, report)
}

func (c *checker) file(ctx context.Context, file File, report *Report) error {
	var diags diag.List
	var objects []*yaml.Node
	// A key that stands twice is only a warning here, since a values file may have that.
	documents := yamldoc.ParseValues(file.Name, file.Data, &diags)
	for _, document := range documents {
		objects = append(objects, yamldoc.Objects(document)...)
	}
	isManifest, isBroken := slices.ContainsFunc(objects, looksLikeObject), diags.Err() != nil
	switch {
	case file.Found && (isToolFile(file.Name) && !slices.ContainsFunc(objects, hasMetadata) || isBroken && isInChart(file.Name)):
		report.OtherFiles++
	case len(documents) == 0 && !isBroken && file.Piped:
		return errors.New("standard input is empty; did the command before it fail?")
	case len(documents) == 0 && !isBroken && (c.chart == nil || !isNamedValues(file.Name)):
		report.OtherFiles++
	case !isManifest && isBroken:
		report.addErrors(diags.Err())
	case !isManifest && c.chart != nil && (!file.Found || isNamedValues(file.Name) || c.chart.hasKeyOf(documents)):
		return c.chart.check(file.File, report)
	case !isManifest && file.Found:
		report.OtherFiles++
	default:
		if len(diags.Warnings()) > 0 {
			yamldoc.Parse(file.Name, file.Data, &diags)
		}
		report.addErrors(diags.Err())
		for _, object := range objects {
			if err := c.object(ctx, file.Name, object, report); err != nil {
				return err
			}
		}
	}
	return nil
}

// looksLikeObject also takes an object that has lost its apiVersion or its kind. A chart's values may have one of the keys.
func looksLikeObject(node *yaml.Node) bool {
	keys := 0
	for _, key := range []string{"apiVersion", "kind", "metadata"} {
		if yamldoc.Get(node, key) != nil {
			keys++
		}
	}
	return keys > 1
}

// hasMetadata tells a manifest that has a tool's file name, such as package.yaml, from that tool's own file.
func hasMetadata(node *yaml.Node) bool {
	return looksLikeObject(node) && yamldoc.Get(node, "metadata") != nil
}

func isNamedValues(name string) bool {
	return strings.Contains(strings.ToLower(filepath.Base(name)), "values") || filepath.Base(filepath.Dir(name)) == "values"
}

// isToolFile knows the files that have keys in common with values, and are none.
func isToolFile(name string) bool {
	stem, _, _ := strings.Cut(filepath.Base(name), ".")
	return slices.Contains([]string{"Chart", "kustomization", "crd2sdk", "Pulumi", "package", "package-lock", "helmfile"}, stem) || strings.HasSuffix(name, ".schema.json")
}

// isInChart reports whether a file is among the templates of a chart.
func isInChart(name string) bool {
	for dir := filepath.Dir(name); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "..", "Chart.yaml")); err == nil && filepath.Base(dir) == "templates" {
			return true
		}
	}
	return false
}

// locate follows a path as far as the document has it. It returns the last key or item on the way, the number of
// steps to that, and the whole path as text.
func locate(node *yaml.Node, path []string) (at *yaml.Node, steps int, text string) {
	at = node
	for _, step := range path {
		var key, value *yaml.Node
		if node != nil && node.Kind == yaml.SequenceNode {
			text += "[" + step + "]"
			var i int
			if _, err := fmt.Sscan(step, &i); err == nil && i >= 0 && i < len(node.Content) {
				key, value = node.Content[i], node.Content[i]
			}
		} else {
			text = model.JoinPath(text, step)
		}
		for k, v := range yamldoc.Pairs(node) {
			if k.Value == step {
				key, value = k, v
			}
		}
		if node = value; key != nil {
			at, steps = key, steps+1
		}
	}
	return at, steps, strings.TrimPrefix(text, ".")
}
