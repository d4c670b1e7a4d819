package config

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/module"

	"github.com/crd2sdk/crd2sdk/gen/diag"
)

// An output is a section of [Config] that has the key "out". All that this package does with outputs follows from that.

// OutputSettings returns the keys of all outputs' sections, such as "go.out" and "go.module".
func OutputSettings() []string { return slices.Clone(outputSettings()) }

var outputSettings = sync.OnceValue(func() (all []string) {
	for section := range reflect.TypeFor[Config]().Fields() {
		if section.Type.Kind() != reflect.Struct || keys(section.Type)["out"].Type == nil {
			continue
		}
		for setting := range section.Type.Fields() {
			if key := keyOf(setting); key != "" {
				all = append(all, join(keyOf(section), key))
			}
		}
	}
	return all
})

// outKeys returns "go.out" and its like.
func outKeys() []string {
	return slices.DeleteFunc(OutputSettings(), func(key string) bool { return !strings.HasSuffix(key, ".out") })
}

// Setting returns the field that holds one of [OutputSettings].
func (c *Config) Setting(key string) *string {
	return reflect.ValueOf(c).Elem().FieldByIndex(settingFields()[key]).Addr().Interface().(*string)
}

// settingFields leads to each setting's field. A walk of a folder asks for the outputs once for every file.
var settingFields = sync.OnceValue(func() map[string][]int {
	indexes := map[string][]int{}
	for _, key := range outputSettings() {
		name, setting, _ := strings.Cut(key, ".")
		section := keys(reflect.TypeFor[Config]())[name]
		indexes[key] = slices.Concat(section.Index, keys(section.Type)[setting].Index)
	}
	return indexes
})

// Outputs returns the fields that name a place to write to, where they are set.
func (c *Config) Outputs() (outs []*string) {
	for _, key := range outKeys() {
		if out := c.Setting(key); *out != "" {
			outs = append(outs, out)
		}
	}
	return outs
}

// RequireOutput reports a configuration that would write nothing.
func (c *Config) RequireOutput() error {
	if len(c.Outputs()) > 0 {
		return nil
	}
	var choices []string
	for _, key := range outKeys() {
		choices = append(choices, c.Key(key))
	}
	last := len(choices) - 1
	return diag.Diagnostic{Pos: c.Pos(""), Message: "nothing to write: set " + strings.Join(choices[:last], ", ") + " or " + choices[last]}
}

func (v *validator) outputs() {
	owners := map[string]string{}
	for _, key := range outputSettings() {
		section, setting, _ := strings.Cut(key, ".")
		switch value := *v.Setting(key); {
		case value == "":
		case setting != "out":
			v.needs(key, true, section+".out", *v.Setting(section + ".out"))
		case owners[v.Resolve(value)] != "":
			v.errorf(key, "is the same place as %s; give each output its own", v.Key(owners[v.Resolve(value)]))
		default:
			owners[v.Resolve(value)] = key
		}
	}
	if invalid, ok := errors.AsType[*module.InvalidPathError](module.CheckImportPath(v.Go.Module)); ok && v.Go.Module != "" {
		v.errorf("go.module", "is not a module path such as example.com/team/sdk: %v", invalid.Err)
	}
	v.match("nodejs.package", v.NodeJS.Package, npmPattern, "name or @scope/name, in lower case")
	v.match("python.package", v.Python.Package, pythonPattern, "lower-case letters, digits and underscores, such as pulumi_widgets")
}
