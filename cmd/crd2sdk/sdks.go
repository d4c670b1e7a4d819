package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/gen/config"
)

// fileFlags pick SDKs from configuration files.
type fileFlags struct{ files, names []string }

func (f *fileFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.files, "config", []string{config.FileName}, "the configuration `file` (repeatable)")
	cmd.Flags().StringSliceVar(&f.names, "sdk", nil, "only the SDK with this `name` (repeatable; default: all)")
	_ = cmd.MarkFlagFilename("config", "yaml", "yml")
}

func (f *fileFlags) load() (all []*config.Config, err error) {
	var problems []error
	for _, file := range f.files {
		configs, err := config.LoadAll(file)
		all, problems = append(all, configs...), append(problems, err)
	}
	if err := errors.Join(problems...); err != nil {
		return nil, err
	}
	for _, name := range f.names {
		if !slices.ContainsFunc(all, func(c *config.Config) bool { return c.Name == name }) {
			return nil, fmt.Errorf("there is no SDK %q; the configuration has %s", name, config.Names(all))
		}
	}
	all = slices.DeleteFunc(all, func(c *config.Config) bool { return len(f.names) > 0 && !slices.Contains(f.names, c.Name) })
	return all, config.Distinct(all)
}

func errSeveral(configs []*config.Config) error {
	return fmt.Errorf("this takes one SDK; pick it with --sdk, from %s", config.Names(configs))
}

// commandFor returns the command line that runs a command for one SDK.
func commandFor(command string, cfg *config.Config) string {
	line := "crd2sdk " + command
	if cfg.File != "" && cfg.File != config.FileName {
		line += " --config " + cfg.File
	}
	if cfg.InList() {
		line += " --sdk " + cfg.Name
	}
	return line
}

// forEach works on the SDKs side by side, and then reports on each in their order. One that fails stops no other.
func forEach[Result any](cmd *cobra.Command, configs []*config.Config,
	work func(*config.Config, gen.Options) (Result, error), report func(*config.Config, Result) error,
) error {
	results, errs := make([]Result, len(configs)), make([]error, len(configs))
	options, done := runOptions(cmd)
	var workers errgroup.Group
	workers.SetLimit(gen.Parallel)
	for i, cfg := range configs {
		workers.Go(func() error {
			results[i], errs[i] = work(cfg, options)
			return nil
		})
	}
	_ = workers.Wait() // Problems are in errs.
	done()

	var finding, failure error
	for i, cfg := range configs {
		err := errs[i]
		if err == nil {
			err = report(cfg, results[i])
		}
		switch {
		case errors.Is(err, errFinding):
			finding = err
		case err != nil && len(configs) > 1:
			failure = errors.Join(failure, fmt.Errorf("%s failed:\n%w", cfg.Name, err))
		case err != nil:
			failure = err
		}
	}
	if failure != nil {
		return failure
	}
	return finding
}
