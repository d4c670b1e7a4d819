// Package source fetches the inputs that a configuration names: files, folders, standard input, URLs, a live
// cluster, and charts on disk, in a Go module, a repository or a registry. It interprets none of them. Nothing
// that it returns, errors included, holds a credential. Start at [Reader].
package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	helm "helm.sh/helm/v4/pkg/chart/v2"

	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/internal/lock"
	"github.com/crd2sdk/crd2sdk/gen/internal/paths"
	"github.com/crd2sdk/crd2sdk/internal/download"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// DefaultTimeout bounds one download.
const DefaultTimeout = download.DefaultTimeout

// Reader fetches the inputs of one configuration. It is safe for concurrent use.
type Reader struct {
	Config *config.Config
	// Lock, if set, pins the chart's version and the content of downloads, which then come from the cache.
	Lock *lock.Lock
	// Stdin defaults to the process's.
	Stdin io.Reader
	// CacheDir defaults to $CRD2SDK_CACHE_DIR, and then to crd2sdk in the user's cache folder.
	CacheDir string
	// Timeout defaults to [DefaultTimeout].
	Timeout time.Duration
	// Progress, if set, is told of each step that may take long.
	Progress func(step string)
}

// Input is the content of one entry of the configuration.
type Input struct {
	// Source names the entry in the lock: it is neither absolute nor secret.
	Source string
	// Display names it in messages.
	Display string
	Files   []yamldoc.File
	// Chart, if set, holds the CRDs, and digest identifies it.
	Chart  *helm.Chart
	digest string
	// names are those of Files within the entry, which do not depend on the working directory.
	names []string
}

// Digest identifies the content.
func (in *Input) Digest() string {
	if in.digest != "" {
		return in.digest
	}
	if config.IsURL(in.Source) {
		return digest(in.Files[0].Data)
	}
	files := slices.Clone(in.Files)
	for i, name := range in.names {
		files[i].Name = name
	}
	return treeDigest(files)
}

// Read fetches a file, the manifests below a folder, a URL, standard input or the CRDs of a cluster.
func (r *Reader) Read(ctx context.Context, ref string) (*Input, error) {
	switch {
	case ref == config.Stdin:
		return r.readStdin()
	case strings.HasPrefix(ref, config.ClusterPrefix):
		return r.readCluster(ctx, ref)
	case config.IsURL(ref):
		return r.readURL(ctx, ref)
	}
	return r.readPath(ref)
}

func single(source, name string, data []byte) *Input {
	return &Input{Source: source, Display: name, Files: []yamldoc.File{{Name: name, Data: data}}, names: []string{""}}
}

func (r *Reader) readStdin() (*Input, error) {
	const name = "<stdin>"
	stdin := r.Stdin
	if stdin == nil {
		stdin = os.Stdin
	}
	data, err := yamldoc.ReadAll(stdin, 0)
	if err != nil {
		return nil, problem(name, err)
	}
	return single(config.Stdin, name, data), nil
}

func (r *Reader) readURL(ctx context.Context, ref string) (*Input, error) {
	at, err := parseAddress(ref)
	if err != nil {
		return nil, err
	}
	source := at.locked(at.String())
	pinned := r.Lock.Digest(source)
	data, cached := r.cached(pinned)
	if !cached {
		if data, err = r.download(ctx, at); err != nil {
			return nil, err
		}
		if err := r.Lock.Verify(at.String(), pinned, digest(data)); err != nil {
			return nil, err
		}
	}
	return single(source, at.String(), data), nil
}

func (r *Reader) readPath(ref string) (*Input, error) {
	root := r.Config.Resolve(ref)
	info, err := os.Stat(root)
	if err != nil {
		return nil, problem(root, err)
	}
	in := &Input{Source: r.relative(root), Display: root}
	if !info.IsDir() {
		data, err := readFile(root)
		return single(in.Source, root, data), err
	}
	if isChartFolder(root) {
		return nil, problem(root, fmt.Errorf("this is a Helm chart; name it with %s", r.Config.Key("chart.ref")))
	}
	return in, r.readManifests(in)
}

// isOutput reports whether path is the configuration, its lock or an output. Generated SDKs hold copies of the CRDs, so
// `--crds .` would otherwise read those of the last run.
func (r *Reader) isOutput(path string) bool {
	path = paths.Abs(path)
	return slices.ContainsFunc(r.Config.OwnPlaces(), func(place string) bool { return paths.Abs(place) == path })
}

// relative returns path as seen from the configuration's folder.
func (r *Reader) relative(path string) string {
	rel := paths.Relative(r.Config.Resolve("."), path)
	if filepath.IsAbs(rel) {
		return filepath.Base(rel)
	}
	return rel
}

func (r *Reader) progress(format string, args ...any) {
	if r.Progress != nil {
		r.Progress(fmt.Sprintf(format, args...))
	}
}

// problem places err at a file or address, without the library's repetition of that name.
func problem(place string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return diag.Diagnostic{Pos: diag.Pos{File: place}, Message: err.Error()}
}
