// Package roundtrip generates SDKs, converts manifests and values into programs, compiles and runs those under
// mocks, and compares what they register with what went in. A [Batch] links all its programs at once.
package roundtrip

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/format"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/tests/internal/roundtrip/record"
)

const testsModule = "github.com/crd2sdk/crd2sdk/tests"

// WorkDir returns a folder in the tests module that git and "./..." ignore. It is kept between runs, and so are
// the compiler's results for it.
func WorkDir(name string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..", "_work", name)
}

// Batch is SDKs and programs in one folder of [WorkDir].
type Batch struct {
	name string
	// configs has each program's stack configuration, by the program's folder.
	configs map[string]map[string]string
}

// NewBatch returns an empty batch. No two at a time may have the same name.
func NewBatch(name string) *Batch { return &Batch{name: name, configs: map[string]map[string]string{}} }

// SDK is a generated SDK of a batch.
type SDK struct {
	*gen.SDK
	Config *config.Config
	Dir    string

	batch *Batch
	name  string
}

// Generate writes the Go SDK of cfg, and checks that gofmt has nothing to change in it.
func (b *Batch) Generate(ctx context.Context, cfg config.Config) (*SDK, error) {
	cfg.Go.Out = filepath.Join(WorkDir(b.name), cfg.Name, "sdk")
	result, err := gen.Generate(ctx, &cfg, gen.Options{})
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Concat(result.Changes.Changed, result.Changes.Missing) {
		if err := checkFormat(name); err != nil {
			return nil, err
		}
	}
	return &SDK{SDK: result.SDK, Config: &cfg, Dir: cfg.Go.Out, batch: b, name: cfg.Name}, nil
}

func checkFormat(name string) error {
	source, err := os.ReadFile(name)
	if err != nil || filepath.Ext(name) != ".go" {
		return err
	}
	if formatted, err := format.Source(source); err != nil || !bytes.Equal(formatted, source) {
		// Moved away, so that the next run checks it again.
		return errors.Join(fmt.Errorf("%s.bad is not as gofmt leaves it", name), err, os.Rename(name, name+".bad"))
	}
	return nil
}

// Vet runs go vet on the SDK.
func (s *SDK) Vet(ctx context.Context) error {
	_, err := Go(ctx, s.Dir, nil, "vet", "./...")
	return err
}

// Add compiles a program that has a function "resources", and returns its key among the results of [Batch.Run].
func (s *SDK) Add(ctx context.Context, name string, source []byte, stackConfig map[string]string) (key string, err error) {
	key = path.Join(s.name, name)
	dir := filepath.Join(WorkDir(s.batch.name), key)
	source = append(bytes.Replace(source, []byte("package main"), []byte("package program"), 1), "\nvar Resources = resources\n"...)
	if err := writeFile(filepath.Join(dir, "program.go"), source); err != nil {
		return key, err
	}
	if _, err := Go(ctx, dir, nil, "build", "."); err != nil {
		return key, err
	}
	s.batch.configs[key] = stackConfig
	return key, nil
}

// Run runs every program under mocks.
func (b *Batch) Run(ctx context.Context) (outcomes map[string]record.Outcome, err error) {
	var imports, entries strings.Builder
	for i, key := range slices.Sorted(maps.Keys(b.configs)) {
		fmt.Fprintf(&imports, "import p%d %q\n", i, path.Join(testsModule, "_work", b.name, key))
		fmt.Fprintf(&entries, "%q: p%d.Resources,\n", key, i)
	}
	main := fmt.Sprintf("package main\nimport %q\nimport %q\n%sfunc main() { record.Main(map[string]pulumi.RunFunc{\n%s}) }\n",
		"github.com/pulumi/pulumi/sdk/v3/go/pulumi", testsModule+"/internal/roundtrip/record", &imports, &entries)
	if err := writeFile(filepath.Join(WorkDir(b.name), "main.go"), []byte(main)); err != nil {
		return nil, err
	}
	configs, err := json.Marshal(b.configs)
	if err != nil {
		return nil, err
	}
	output, err := Go(ctx, WorkDir(b.name), configs, "run", ".")
	if err != nil {
		return nil, err
	}
	return outcomes, json.Unmarshal(output, &outcomes)
}

// Go runs the go command in dir, and returns its standard output.
func Go(ctx context.Context, dir string, stdin []byte, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir, cmd.Stdin, cmd.Stderr = dir, bytes.NewReader(stdin), &stderr
	output, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s in %s: %w\n%.4000s", strings.Join(args, " "), dir, err, &stderr)
	}
	return output, nil
}

func writeFile(name string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	return os.WriteFile(name, data, 0o666)
}
