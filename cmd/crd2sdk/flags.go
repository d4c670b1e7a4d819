package main

import (
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/internal/inputflags"
	"github.com/crd2sdk/crd2sdk/internal/urltext"
)

// configFlags are the flags that say what to generate, for every command that takes a configuration.
type configFlags struct {
	fileFlags
	settings config.Config
	// set holds the flags that fill settings.
	set *pflag.FlagSet
}

func (f *configFlags) register(cmd *cobra.Command) {
	c := &f.settings
	f.set = pflag.NewFlagSet("", pflag.ContinueOnError)
	f.set.SortFlags, cmd.Flags().SortFlags = false, false
	inputflags.Register(f.set, c)
	for _, flag := range gen.OutputFlags(c) {
		f.set.StringVar(flag.Value, flag.Name, "", flag.Usage)
		if flag.IsFolder {
			_ = cobra.MarkFlagDirname(f.set, flag.Name) // Fails only for a flag that does not exist.
		}
	}

	f.fileFlags.register(cmd)
	cmd.Flags().AddFlagSet(f.set)
}

// given returns the first flag on the command line that sets part of a configuration, or "".
func (f *configFlags) given() (name string) {
	f.set.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed && name == "" {
			name = "--" + flag.Name
		}
	})
	return name
}

// configs returns the configuration that the flags spell out or, if they set none of it, the SDKs of the files.
func (f *configFlags) configs(cmd *cobra.Command) ([]*config.Config, error) {
	switch given := f.given(); {
	case given == "":
		return f.load()
	case cmd.Flags().Changed("config"):
		return nil, fmt.Errorf("%s cannot be combined with --config; set it in %s", given, f.files[0])
	case len(f.names) > 0:
		return nil, fmt.Errorf("%s cannot be combined with --sdk, which picks from a configuration file", given)
	}
	return []*config.Config{f.spelled()}, nil
}

// spelled returns the configuration that the flags spell out.
func (f *configFlags) spelled() *config.Config { return inputflags.Spelled(f.settings) }

// noArguments refuses arguments. The commonest come from a shell pattern after --crds.
func noArguments(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	advice := "see " + cmd.CommandPath() + " --help"
	if cmd.Flags().Changed("crds") {
		advice = "give --crds a folder, or repeat it for each file"
	} else if cmd.Flags().Lookup("sdk") != nil && !cmd.Flags().Changed("name") {
		advice = "to pick one SDK of the configuration, use --sdk NAME"
	}
	return fmt.Errorf("unexpected argument %q; %s", urltext.Public(args[0]), advice)
}
