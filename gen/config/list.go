package config

import (
	"cmp"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/internal/paths"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// listKey holds the SDKs of a file that has several. All other keys of such a file are settings that they share.
const listKey = "sdks"

func parseList(file string, root *yaml.Node, diags *diag.List) (all []*Config) {
	entries := yamldoc.Get(root, listKey)
	if entries.Kind != yaml.SequenceNode || len(entries.Content) == 0 {
		diags.Errorf(yamldoc.Pos(file, entries), `%s must be a list, with each SDK on a line that starts with "- name: "`, listKey)
		return nil
	}
	if name := yamldoc.Get(root, "name"); name != nil {
		diags.Errorf(yamldoc.Pos(file, name), "name cannot be shared; give it to an entry of %s", listKey)
	}
	shared := yamldoc.Without(root, listKey, "name")
	for _, entry := range entries.Content {
		if entry.Kind != yaml.MappingNode {
			diags.Errorf(yamldoc.Pos(file, entry), "an entry of %s must be a mapping with a name", listKey)
			continue
		}
		d := newDecoder(file, diags)
		d.name = cmp.Or(yamldoc.Text(entry, "name"), "name")
		for _, layer := range []*yaml.Node{shared, entry} {
			d.decode(layer, reflect.ValueOf(d.config).Elem(), "")
		}
		// A shared repository means nothing to an SDK that has no chart.
		if d.config.Chart.Ref == "" && yamldoc.Get(entry, "chart") == nil {
			d.config.Chart = Chart{}
		}
		all = append(all, d.finish())
	}
	for _, c := range all {
		c.list = all
	}
	if diags.Err() == nil {
		diags.Add(Distinct(all))
	}
	return all
}

// withName fills the SDK's name into the text of a key.
func (d *decoder) withName(key, text string) string {
	switch {
	case d.name == "":
		return text
	case key == "python.package":
		return strings.ReplaceAll(text, "{name}", strings.NewReplacer("-", "_", ".", "_").Replace(strings.ToLower(d.name)))
	}
	return strings.ReplaceAll(text, "{name}", d.name)
}

// Distinct reports what two SDKs of one run both claim: a name, a place, a published name or standard input.
func Distinct(all []*Config) error {
	var diags diag.List
	owners := map[[2]string]*Config{}
	for _, c := range all {
		claim := func(key, space, value, advice string) {
			// Many file systems do not tell the cases apart.
			id := [2]string{space, strings.ToLower(value)}
			if other := owners[id]; value != "" && other != nil && other != c {
				diags.Errorf(c.Pos(key), "%s and %s have the same %s; %s", other.Name, c.Name, key, advice)
			}
			owners[id] = c
		}
		const advice = "give each its own, as with {name}"
		claim("name", "name", c.Name, "give each its own")
		for _, key := range outputSettings() {
			if value := *c.Setting(key); value != "" && strings.HasSuffix(key, ".out") {
				claim(key, "place", paths.Abs(c.Resolve(value)), advice)
			} else {
				claim(key, key, value, advice)
			}
		}
		if c.Bump.Changelog != "" {
			claim("bump.changelog", "changelog", c.ChangelogFile(), advice)
		}
		if c.ReadsStdin() {
			claim("crds", "input", Stdin, "standard input can be read only once")
		}
	}
	return diags.Err()
}

// ReadsStdin reports whether an input is standard input.
func (c *Config) ReadsStdin() bool {
	return slices.Contains(c.CRDs, Stdin) || slices.Contains(c.Chart.Values, Stdin)
}

// InList reports whether c is an entry of its file's list of SDKs.
func (c *Config) InList() bool { return c.list != nil && c.File != "" }

// Names lists the SDKs' names, for a message.
func Names(all []*Config) string {
	var names []string
	for _, c := range all {
		names = append(names, c.Name)
	}
	return strings.Join(names, ", ")
}

// LockFile returns where the SDK's lock is: crd2sdk.lock for crd2sdk.yaml, and crd2sdk.NAME.lock for an entry of its list.
func (c *Config) LockFile() string {
	return strings.TrimSuffix(c.File, filepath.Ext(c.File)) + c.infix() + ".lock"
}

// ChangelogFile returns where a bump records the SDK's releases.
func (c *Config) ChangelogFile() string {
	return c.Resolve(cmp.Or(c.Bump.Changelog, "CHANGELOG"+c.infix()+".md"))
}

func (c *Config) infix() string {
	if c.InList() {
		return "." + c.Name
	}
	return ""
}

// OwnPlaces returns what is never an input: the configuration's file, and what is written for any SDK in it.
func (c *Config) OwnPlaces() (places []string) {
	for _, sdk := range append([]*Config{c}, c.list...) {
		if sdk.File != "" {
			places = append(places, sdk.File, sdk.LockFile(), sdk.ChangelogFile())
		}
		for _, out := range sdk.Outputs() {
			places = append(places, sdk.Resolve(*out))
		}
	}
	return places
}

// OutputsOnly returns a configuration whose paths start at the working directory, and that has only c's [Config.OwnPlaces].
func (c *Config) OutputsOnly() *Config { return &Config{list: append([]*Config{c}, c.list...)} }
