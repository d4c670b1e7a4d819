package gen

import (
	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/gen/internal/emit"
)

// OutputFlag is the command-line flag for one setting of an output.
type OutputFlag struct {
	// Name lacks the dashes in front.
	Name, Usage string
	// Value is the field of the configuration that it sets.
	Value    *string
	IsFolder bool
}

// OutputFlags returns the flags of every output, bound to cfg.
func OutputFlags(cfg *config.Config) (flags []OutputFlag) {
	for _, output := range emit.Outputs {
		for _, setting := range output.Settings {
			flags = append(flags, OutputFlag{
				Name: output.Key + "-" + setting.Key, Usage: setting.Usage, Value: cfg.Setting(output.Key + "." + setting.Key),
				IsFolder: setting.Key == "out" && !output.IsFile,
			})
		}
	}
	return flags
}
