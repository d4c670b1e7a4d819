package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/loader/archive"
	helm "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/internal/lock"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// Chart is a loaded chart, and where it came from.
type Chart struct {
	Chart *helm.Chart
	// Display names the chart in messages.
	Display string
	// Repo and Ref are what Helm installs: a name in a repository, or an address in Ref alone. Both are empty for
	// a chart that is only on disk.
	Repo, Ref string
	// Private is empty for a chart that has been published.
	Private []PrivateFile
	// Locked is the chart's entry in the lock.
	Locked lock.Chart
}

// Chart fetches and loads the configured chart.
func (r *Reader) Chart(ctx context.Context) (*Chart, error) {
	c := r.Config.Chart
	if c.IsRemote() {
		return r.fetchChart(ctx)
	}
	path := r.Config.Resolve(c.Ref)
	chart := &Chart{Display: path, Locked: lock.Chart{Source: r.relative(path)}}
	if c.Module != "" {
		module, err := r.findModule(ctx, c.Module)
		if err != nil {
			return nil, diag.Diagnostic{Pos: r.Config.Pos("chart.module"), Message: err.Error()}
		}
		path = filepath.Join(module.Dir, filepath.FromSlash(c.Ref))
		chart.Display = c.Module + "@" + module.Version + "/" + filepath.ToSlash(filepath.Clean(c.Ref))
		chart.Locked.Source = chart.Display
	}
	packaged, err := r.load(chart, path)
	if err != nil {
		return nil, err
	}
	chart.Locked.Version, chart.Locked.Digest = chart.Chart.Metadata.Version, contentDigest(chart.Chart)
	// A folder is a working copy, which may change under one version. An archive is a release.
	if packaged {
		pinned := r.Lock.ChartDigest(chart.Locked.Source, chart.Locked.Version)
		if err := r.Lock.Verify(chart.Display+" "+chart.Locked.Version, pinned, chart.Locked.Digest); err != nil {
			return nil, err
		}
	}
	if c.Repo == "" {
		return chart, r.checkVersion(chart)
	}
	if _, err := parseAddress(c.Repo); err != nil {
		return nil, err
	}
	chart.Repo, chart.Ref = installAddress(c.Repo, chart.Chart.Name())
	if !IsExact(c.Version) {
		return chart, r.checkVersion(chart)
	}
	about := chart.Chart.Metadata
	if about.AppVersion == about.Version {
		// In a source tree both are placeholders, which the release fills in.
		about.AppVersion = c.Version
	}
	about.Version, chart.Locked.Version = c.Version, c.Version
	return chart, nil
}

// checkVersion holds a chart that comes in one version only against the configured one.
func (r *Reader) checkVersion(chart *Chart) error {
	want, got := r.Config.Chart.Version, chart.Chart.Metadata.Version
	if want == "" || r.accepts(want, got) {
		return nil
	}
	return diag.Diagnostic{Pos: r.Config.Pos("chart.version"), Message: fmt.Sprintf(
		"%s is %s, but %s is version %s; to install another version than the one read, also set %s",
		r.Config.Key("chart.version"), want, chart.Display, got, r.Config.Key("chart.repo"))}
}

// load fills in c from a folder or an archive on disk.
func (r *Reader) load(c *Chart, path string) (packaged bool, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return false, problem(c.Display, fmt.Errorf("%w; a chart is a folder, a .tgz file, an oci:// address, or a name with --repo", errors.Unwrap(err)))
	}
	if !info.IsDir() {
		data, err := readFile(path)
		if err == nil {
			c.Chart, err = loadArchive(c.Display, data)
		}
		if err != nil {
			return true, err
		}
		for _, file := range c.Chart.Raw {
			if isHidden(file.Name) {
				c.Private = append(c.Private, PrivateFile{Name: file.Name, Data: file.Data, Reason: Hidden})
			}
		}
		return true, nil
	}
	if _, err := os.Stat(filepath.Join(path, "Chart.yaml")); err != nil {
		return false, problem(c.Display, errors.New("not a chart: the folder has no Chart.yaml; pass plain CRDs with --crds"))
	}
	folder, err := r.readChartFolder(path)
	if err != nil {
		return false, problem(c.Display, err)
	}
	c.Private = folder.private
	c.Chart, err = loader.LoadFiles(folder.files)
	return false, checkLoaded(c.Display, c.Chart, err)
}

const gzipMagic = "\x1f\x8b"

func loadArchive(display string, data []byte) (*helm.Chart, error) {
	if isHTML(data) {
		return nil, problem(display, errors.New("this is an HTML page, not a chart archive"))
	} else if !bytes.HasPrefix(data, []byte(gzipMagic)) {
		return nil, problem(display, errors.New("not a chart archive (.tgz); pass a chart's folder with --chart, and plain CRDs with --crds"))
	}
	files, err := archive.LoadArchiveFiles(bytes.NewReader(data))
	if err != nil {
		return nil, problem(display, fmt.Errorf("corrupt or unusable chart archive: %w", err))
	}
	loaded, err := loader.LoadFiles(files)
	return loaded, checkLoaded(display, loaded, err)
}

// checkSubcharts refuses what Helm would not install, and what would give an SDK without a subchart's values and CRDs.
func checkSubcharts(display string, c *helm.Chart) error {
	var missing []string
	for _, wanted := range c.Metadata.Dependencies {
		if !slices.ContainsFunc(c.Dependencies(), func(sub *helm.Chart) bool { return sub.Name() == wanted.Name }) {
			missing = append(missing, wanted.Name)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	return problem(display+"/Chart.yaml", fmt.Errorf("charts/ lacks the dependencies %s; run `helm dependency build`", strings.Join(missing, ", ")))
}

// checkLoaded judges what Helm's loader returned. It gives a syntax error its position, which Helm does not.
func checkLoaded(display string, partial *helm.Chart, err error) error {
	if err == nil {
		return checkSubcharts(display, partial)
	}
	var diags diag.List
	if partial != nil {
		for _, file := range partial.Raw {
			if strings.Contains(err.Error(), "cannot load "+filepath.Base(file.Name)) {
				yamldoc.Parse(display+"/"+file.Name, file.Data, &diags)
			}
		}
	}
	if found := diags.Err(); found != nil {
		return found
	}
	return problem(display, err)
}

func isHTML(data []byte) bool { return strings.HasPrefix(http.DetectContentType(data), "text/html") }

// contentDigest leaves out the times and the compression, which differ each time that a chart is packaged.
func contentDigest(c *helm.Chart) string {
	files := make([]yamldoc.File, len(c.Raw))
	for i, file := range c.Raw {
		files[i] = yamldoc.File{Name: file.Name, Data: file.Data}
	}
	return treeDigest(files)
}
