package config

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/Masterminds/semver/v3"

	"github.com/crd2sdk/crd2sdk/gen/diag"
)

// flags gives the flag that sets each key.
var flags = sync.OnceValue(func() map[string]string {
	all := map[string]string{
		"name": "--name", "version": "--sdk-version", "crds": "--crds",
		"chart.ref": "--chart", "chart.module": "--chart-module", "chart.repo": "--repo", "chart.version": "--chart-version",
		"chart.constraint": "--constraint", "chart.values": "--values", "chart.set": "--set",
		"select.groups": "--group", "select.kinds": "--kind", "select.versions": "--api-version",
		"upstream.version": "--upstream-version",
	}
	for _, key := range outputSettings() {
		all[key] = "--" + strings.ReplaceAll(key, ".", "-")
	}
	return all
})

// Key returns what a message calls a key such as "chart.ref": its flag, if the configuration came from no file.
func (c *Config) Key(key string) string {
	list, _, _ := strings.Cut(key, "[")
	if flag, ok := flags()[list]; ok && c.File == "" {
		return flag
	}
	return key
}

// Pos returns where a key such as "chart.ref" or "crds[1]" is set, or else where its nearest parent is.
func (c *Config) Pos(key string) diag.Pos {
	for {
		if pos, ok := c.positions[key]; ok {
			return pos
		} else if key == "" {
			return diag.Pos{File: c.File}
		}
		key = key[:max(0, strings.LastIndexAny(key, ".["))]
	}
}

// Validate reports everything that is wrong with the configuration itself. It reads no input.
func (c *Config) Validate() error { return c.validate(nil) }

const (
	namePattern   = `^[A-Za-z][A-Za-z0-9]*([-_.][A-Za-z0-9]+)*$`
	pythonPattern = `^[a-z]([a-z0-9_]*[a-z0-9])?$`
	npmPattern    = `^(@[a-z0-9][a-z0-9._-]*/)?[a-z0-9][a-z0-9._-]*$`
	tokenPattern  = `^[A-Za-z][\w-]*:[\w./-]+:[A-Za-z]\w*$`
)

var nameSyntax = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(namePattern) })

type validator struct {
	*Config
	diags diag.List
	// malformed keys have been reported already, and are not reported again as missing.
	malformed []string
}

func (c *Config) validate(malformed []string) error {
	v := validator{Config: c, malformed: malformed}
	v.require("name", c.Name)
	if c.Name != "" && !nameSyntax().MatchString(c.Name) {
		v.errorf("name", `%q must start with a letter, and hold only letters and digits joined by "-", "_" or "."`, c.Name)
	}
	if _, err := semver.StrictNewVersion(c.SDKVersion()); err != nil {
		v.errorf("version", "%q is not a semantic version such as 1.2.3", c.Version)
	}
	v.inputs()
	v.chart()
	v.outputs()
	v.rules()
	v.release()
	return v.diags.Err()
}

func (v *validator) errorf(key, format string, args ...any) {
	v.diags.Errorf(v.Pos(key), "%s %s", v.Key(key), fmt.Sprintf(format, args...))
}

func (v *validator) reported(key string) bool {
	return slices.ContainsFunc(v.malformed, func(parent string) bool { return strings.HasPrefix(key, parent) })
}

func (v *validator) require(key, value string) {
	if value == "" && !v.reported(key) {
		v.errorf(key, "is required")
	}
}

// needs reports a key that is set, although the one that gives it a meaning is not.
func (v *validator) needs(key string, set bool, other, otherValue string) {
	if set && otherValue == "" && !v.reported(other) {
		v.errorf(key, "needs %s", v.Key(other))
	}
}

func (v *validator) match(key, value, pattern, example string) {
	if value != "" && !regexp.MustCompile(pattern).MatchString(value) {
		v.errorf(key, "%q is not of the form %s", value, example)
	}
}

func (v *validator) scheme(key, ref string, schemes ...string) {
	if scheme, _, _ := strings.Cut(ref, "://"); !IsURL(ref) || !slices.Contains(schemes, scheme) {
		// The address itself may hold a password.
		v.errorf(key, "must start with %s://", strings.Join(schemes, ":// or "))
	}
}

func (v *validator) inputs() {
	if v.Chart.Ref == "" && len(v.CRDs) == 0 && !v.reported("chart.ref") && !v.reported("crds") {
		v.diags.Errorf(v.Pos(""), "nothing to read: set %s, %s or both", v.Key("chart.ref"), v.Key("crds"))
	}
	stdinTaken := false
	check := func(list string, refs []string, schemes ...string) {
		for i, ref := range refs {
			key := fmt.Sprintf("%s[%d]", list, i)
			switch {
			case ref == "" && !v.reported(key):
				v.errorf(key, "is empty")
			case ref == Stdin && stdinTaken:
				v.errorf(key, "names standard input, which can be read only once")
			case ref == Stdin:
				stdinTaken = true
			case IsURL(ref):
				v.scheme(key, ref, schemes...)
				v.needs(key, strings.Contains(ref, "{appVersion}"), "chart.ref", v.Chart.Ref)
				if strings.Contains(ref, "{version}") && v.Chart.Ref+v.Upstream.Version == "" && !v.reported("chart.ref") && !v.reported("upstream.version") {
					v.errorf(key, "needs %s or %s", v.Key("chart.ref"), v.Key("upstream.version"))
				}
			}
		}
	}
	check("crds", v.CRDs, "https", "http", "oci")
	check("chart.values", v.Chart.Values, "https", "http")
	for list, patterns := range map[string][]string{"groups": v.Select.Groups, "kinds": v.Select.Kinds, "versions": v.Select.Versions} {
		for i, pattern := range patterns {
			if _, err := path.Match(pattern, ""); err != nil {
				v.errorf(fmt.Sprintf("select.%s[%d]", list, i), "%q is not a valid pattern", pattern)
			}
		}
	}
}

// FollowsChart reports whether a URL holds a placeholder for one of the chart's versions.
func FollowsChart(ref string) bool {
	return IsURL(ref) && (strings.Contains(ref, "{version}") || strings.Contains(ref, "{appVersion}"))
}

func (v *validator) chart() {
	c := v.Chart
	for key, set := range map[string]bool{
		"module": c.Module != "", "repo": c.Repo != "", "version": c.Version != "", "constraint": c.Constraint != "",
		"values": len(c.Values) > 0, "set": len(c.Set) > 0, "token": c.Token != "",
	} {
		v.needs("chart."+key, set, "chart.ref", c.Ref)
	}
	if IsURL(c.Ref) {
		v.scheme("chart.ref", c.Ref, "oci", "https", "http")
		if c.Repo != "" || c.Module != "" {
			v.errorf("chart.ref", "is a whole address, so %s and %s must be left out", v.Key("chart.repo"), v.Key("chart.module"))
		}
	}
	if c.Repo != "" {
		v.scheme("chart.repo", c.Repo, "https", "http", "oci")
	}
	for key, value := range map[string]string{"chart.version": c.Version, "chart.constraint": c.Constraint} {
		if _, err := semver.NewConstraint(value); value != "" && err != nil {
			v.errorf(key, `%q is neither a version such as 1.2.3 nor a range such as "~1.2"`, value)
		}
	}
	for i, set := range c.Set {
		// The value may be a secret.
		if key := fmt.Sprintf("chart.set[%d]", i); !strings.Contains(set, "=") && !v.reported(key) {
			v.errorf(key, "must be of the form key=value")
		}
	}
	v.match("chart.token", c.Token, tokenPattern, "package:module:Type")
}

func (v *validator) rules() {
	for i, pattern := range v.Readiness.NotReady {
		key := fmt.Sprintf("readiness.notReady[%d]", i)
		if compiled, err := regexp.Compile(pattern); err != nil {
			v.errorf(key, "is no regular expression: %v", err)
		} else if compiled.MatchString("") {
			v.errorf(key, "matches every error")
		} else if strings.Contains(strings.ReplaceAll(pattern, "(?:", ""), "(?") {
			v.errorf(key, "has a flag or a named group, which Go and JavaScript read differently")
		}
	}
	for i, override := range v.Overrides {
		key := fmt.Sprintf("overrides[%d]", i)
		if override.Group+override.Package != "" {
			v.require(key+".group", override.Group)
			v.require(key+".package", override.Package)
			if override.Path+override.Name+override.Field+override.Type != "" || override.Add {
				v.errorf(key, "names a group's package, so it takes only group and package")
			}
			continue
		}
		if override.Add {
			v.require(key+".type", override.Type)
		}
		v.require(key+".path", override.Path)
		if override.Name+override.Field+override.Type == "" && !v.reported(key+".name") && !v.reported(key+".field") && !v.reported(key+".type") {
			v.errorf(key, "changes nothing: set name, field or type")
		}
	}
	for i, reference := range v.References {
		key := fmt.Sprintf("references[%d]", i)
		v.require(key+".path", reference.Path)
		v.require(key+".kinds", strings.Join(reference.Kinds, ""))
	}
}
