package plugin

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
	"github.com/spf13/pflag"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/internal/inputflags"
	"github.com/crd2sdk/crd2sdk/internal/plugin/parameter"
	"github.com/crd2sdk/crd2sdk/internal/urltext"
)

// generateParameter serves `pulumi package add crd2sdk -- ARGS`. It generates what --schema-out would.
func generateParameter(ctx context.Context, args []string) ([]byte, error) {
	cfg, err := parseFlags(args)
	if err != nil {
		return nil, err
	}
	folder, err := os.MkdirTemp("", "crd2sdk-package-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	for _, key := range config.OutputSettings() {
		*cfg.Setting(key) = ""
	}
	cfg.Schema.Out = filepath.Join(folder, parameter.SchemaFile)
	result, err := gen.Generate(ctx, cfg, gen.Options{})
	if err != nil {
		return nil, err
	}
	for _, warning := range result.Warnings {
		fmt.Fprintln(os.Stderr, warning)
	}
	var written struct{ Parameterization schema.ParameterizationSpec }
	data, err := os.ReadFile(cfg.Schema.Out)
	err = errors.Join(err, json.Unmarshal(data, &written))
	return written.Parameterization.Parameter, err
}

func parseFlags(args []string) (*config.Config, error) {
	var spelled config.Config
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.SortFlags = false
	inputflags.Register(flags, &spelled)
	file := flags.String("config", config.FileName, "the configuration `file`, in place of the other flags")
	switch err := flags.Parse(args); {
	case err != nil:
		return nil, fmt.Errorf("%w. After `--` come these flags:\n%s", err, flags.FlagUsages())
	case flags.NArg() > 0:
		return nil, fmt.Errorf("unexpected argument %q. After `--` come these flags:\n%s", urltext.Public(flags.Arg(0)), flags.FlagUsages())
	case flags.Changed("config") && flags.NFlag() > 1:
		return nil, fmt.Errorf("--config cannot be combined with other flags; set them in %s", *file)
	case flags.Changed("config") || flags.NFlag() == 0:
		return config.Load(*file)
	}
	return inputflags.Spelled(spelled), nil
}

// schemaOf returns the schema in a parameter, with that parameter in it.
func schemaOf(sdk *parameter.Parameter) ([]byte, error) {
	data, err := fs.ReadFile(sdk.Files, parameter.SchemaFile)
	if errors.Is(err, fs.ErrNotExist) {
		// TypeScript and Python SDKs have their own types, and send none.
		return json.Marshal(schema.PackageSpec{Name: sdk.Name, Version: sdk.Version})
	}
	var spec schema.PackageSpec
	if err = errors.Join(err, json.Unmarshal(data, &spec)); err != nil || spec.Parameterization == nil {
		return nil, errors.Join(errors.New("the SDK's schema is damaged"), err)
	}
	spec.Parameterization.Parameter = sdk.Packed
	return json.Marshal(spec)
}
