package config

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// Load reads and validates a configuration file that has one SDK. Its error lists every problem, each with its position.
func Load(file string) (*Config, error) { return only(LoadAll(file)) }

// Parse is [Load] for the file's content.
func Parse(file string, data []byte) (*Config, error) { return only(ParseAll(file, data)) }

// LoadAll is [Load] for a file with any number of SDKs.
func LoadAll(file string) ([]*Config, error) {
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w; write one with `crd2sdk init`, or pass flags (see --help)", file, fs.ErrNotExist)
	} else if err != nil {
		return nil, err
	}
	return ParseAll(file, data)
}

// ParseAll is [LoadAll] for the file's content.
func ParseAll(file string, data []byte) ([]*Config, error) {
	var diags diag.List
	documents := yamldoc.Parse(file, data, &diags)
	if len(documents) > 1 {
		diags.Errorf(yamldoc.Pos(file, documents[1]), "a second YAML document; the configuration must be one")
	}
	if err := diags.Err(); err != nil {
		return nil, err
	}
	var all []*Config
	if len(documents) == 1 && yamldoc.Get(documents[0], listKey) != nil {
		all = parseList(file, documents[0], &diags)
	} else {
		d := newDecoder(file, &diags)
		for _, root := range documents {
			d.decode(root, reflect.ValueOf(d.config).Elem(), "")
		}
		all = append(all, d.finish())
	}
	if err := diags.Err(); err != nil {
		return nil, err
	}
	return all, nil
}

func only(all []*Config, err error) (*Config, error) {
	if err != nil {
		return nil, err
	} else if len(all) > 1 {
		return nil, diag.Diagnostic{Pos: diag.Pos{File: all[0].File}, Message: "this file lists several SDKs, and one is needed: " + Names(all)}
	}
	return all[0], nil
}

// decoder fills a Config by its yaml tags. Unlike the YAML library, it keeps positions and goes on after a problem.
type decoder struct {
	config *Config
	diags  *diag.List
	// malformed lists the keys whose values were refused.
	malformed []string
	// name is set for an entry of a list, in which {name} stands for it.
	name string
}

func newDecoder(file string, diags *diag.List) *decoder {
	return &decoder{config: &Config{File: file, positions: map[string]diag.Pos{}}, diags: diags}
}

func (d *decoder) finish() *Config {
	d.diags.Add(d.config.validate(d.malformed))
	return d.config
}

func (d *decoder) decode(node *yaml.Node, into reflect.Value, path string) {
	pos := yamldoc.Pos(d.config.File, node)
	d.config.positions[path] = pos
	refuse := func(want string) {
		d.malformed = append(d.malformed, path)
		if path == "" {
			path = "the configuration"
		}
		d.diags.Errorf(pos, "%s must be %s", path, want)
	}
	switch kind := into.Kind(); {
	case yamldoc.IsNull(node) && !strings.HasSuffix(path, "]"):
		// An entry of a list takes a shared setting back in this way.
		if path != "" {
			into.SetZero()
		}
	case kind == reflect.String && node.Kind != yaml.ScalarNode, kind == reflect.String && yamldoc.IsNull(node):
		refuse("text")
	case kind == reflect.String:
		// The text as written, so that the version 1.10 does not become 1.1.
		into.SetString(d.withName(path, node.Value))
	case kind == reflect.Bool:
		on, isBool := yamldoc.Bool(node)
		if into.SetBool(on); !isBool {
			refuse("true or false")
		}
	case kind == reflect.Slice && node.Kind != yaml.SequenceNode:
		refuse(`a list, with each item on a line that starts with "- "`)
	case kind == reflect.Slice:
		into.Set(reflect.MakeSlice(into.Type(), len(node.Content), len(node.Content)))
		for i, item := range node.Content {
			d.decode(item, into.Index(i), fmt.Sprintf("%s[%d]", path, i))
		}
	case node.Kind != yaml.MappingNode:
		refuse("a mapping with the keys " + keyList(into.Type()))
	default:
		d.object(node, into, path)
	}
}

func (d *decoder) object(node *yaml.Node, into reflect.Value, path string) {
	if pos := into.FieldByName("Pos"); pos.IsValid() {
		pos.Set(reflect.ValueOf(yamldoc.Pos(d.config.File, node)))
	}
	fields := keys(into.Type())
	for key, value := range yamldoc.Pairs(node) {
		if field, known := fields[key.Value]; known {
			d.decode(value, into.FieldByIndex(field.Index), join(path, key.Value))
			continue
		}
		advice := "the keys here are " + keyList(into.Type())
		known := slices.Sorted(maps.Keys(fields))
		if path == "" && d.name == "" {
			known = append(known, listKey)
		}
		if meant, found := diag.Nearest(key.Value, known); found {
			advice = fmt.Sprintf("did you mean %q?", meant)
			d.malformed = append(d.malformed, join(path, meant))
		} else if meant, found := nestedKey(key.Value); found && path == "" {
			advice = fmt.Sprintf("did you mean %q under %q?", meant[1], meant[0])
		}
		d.diags.Errorf(yamldoc.Pos(d.config.File, key), "unknown key %q; %s", join(path, key.Value), advice)
	}
}

func join(path, key string) string {
	return strings.TrimPrefix(path+"."+key, ".")
}

// keys returns a struct's fields by their YAML keys.
func keys(t reflect.Type) map[string]reflect.StructField {
	fields := map[string]reflect.StructField{}
	for field := range t.Fields() {
		if key := keyOf(field); key != "" {
			fields[key] = field
		}
	}
	return fields
}

// keyOf returns a field's YAML key, or "" if it has none.
func keyOf(field reflect.StructField) string {
	key, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
	return strings.TrimPrefix(key, "-")
}

func keyList(t reflect.Type) string {
	return strings.Join(slices.Sorted(maps.Keys(keys(t))), ", ")
}

// nestedKey finds the parent and key for a flag's name that was written as a top-level key, such as go-out.
func nestedKey(written string) (path []string, found bool) {
	for key, flag := range flags() {
		if strings.EqualFold(strings.ReplaceAll(flag, "-", ""), strings.NewReplacer("-", "", "_", "").Replace(written)) {
			path = strings.Split(key, ".")
			return path, len(path) == 2
		}
	}
	return nil, false
}
