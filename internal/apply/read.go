package apply

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/internal/download"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// Input says where the objects are, as kubectl's -f, -R and -k do.
type Input struct {
	// Files are files, folders, http(s) addresses, or "-" for Stdin.
	Files     []string
	Recursive bool
	// Kustomize is a folder with a kustomization.
	Kustomize string
	// EnableHelm lets its helmCharts run HelmCommand, which defaults to helm.
	EnableHelm  bool
	HelmCommand string
	Stdin       io.Reader
	// Timeout bounds each download. It defaults to [download.DefaultTimeout].
	Timeout time.Duration
}

// Read parses the whole input, and returns the objects to apply and the Helm hooks that must not be. It reports every
// problem in it, each with its position.
func Read(ctx context.Context, input Input) ([]*Object, []LeftOut, error) {
	var diags diag.List
	p := &parser{diags: &diags}
	add := func(name string, data []byte, err error) {
		if pathError, ok := errors.AsType[*fs.PathError](err); ok {
			name, err = pathError.Path, pathError.Err
		}
		if err != nil {
			diags.Errorf(diag.Pos{File: name}, "%v", err)
			return
		}
		p.parse(name, data)
	}
	if input.Kustomize != "" {
		data, err := kustomize(input)
		add("<kustomize build "+input.Kustomize+">", data, err)
	}
	for _, name := range input.Files {
		switch {
		case name == "-":
			data, err := yamldoc.ReadAll(input.Stdin, 0)
			add("<stdin>", data, err)
		case strings.HasPrefix(name, "https://"), strings.HasPrefix(name, "http://"):
			shown, data, err := fetch(ctx, name, input.Timeout)
			add(shown, data, err)
		default:
			paths, err := manifestFiles(name, input.Recursive)
			add(name, nil, err)
			for _, path := range paths {
				data, err := yamldoc.ReadFile(path)
				add(path, data, err)
			}
		}
	}
	if err := diags.Err(); err != nil {
		return nil, nil, err
	}
	if len(p.objects)+len(p.leftOut) == 0 {
		return nil, nil, errors.New("the input holds no objects")
	}
	return p.objects, p.leftOut, nil
}

// manifestFiles returns path itself, or the manifests in it if it is a folder.
func manifestFiles(path string, recursive bool) ([]string, error) {
	if info, err := os.Stat(path); err != nil {
		return nil, err
	} else if !info.IsDir() {
		return []string{path}, nil
	}
	var paths []string
	err := fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && !recursive:
			return fs.SkipDir
		case !entry.IsDir() && slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(name)):
			paths = append(paths, filepath.Join(path, name))
		}
		return nil
	})
	return paths, err
}

// fetch also returns the address as messages may show it: with no credentials and no query.
func fetch(ctx context.Context, address string, timeout time.Duration) (shown string, data []byte, err error) {
	parsed, err := url.Parse(address)
	if err != nil {
		return "-f", nil, errors.New("not a valid address")
	}
	err = download.Within(ctx, timeout, func(ctx context.Context) error {
		response, err := download.Get(ctx, download.Request{URL: parsed})
		data = response.Data
		return err
	})
	return parsed.Scheme + "://" + parsed.Host + parsed.Path, data, err
}
