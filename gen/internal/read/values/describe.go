package values

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/internal/read/usage"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/values/comments"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

var deprecation = regexp.MustCompile(`(?m)\A\W*(?i:deprecated)\b|\bDeprecated:|^\W*DEPRECATED\b|[(\[](?i:deprecated)[)\]]|@deprecated\b`)

func (r *reader) field(e *evidence) *model.Field {
	f := &model.Field{Name: e.name, Type: r.typeOf(e), Description: e.comment()}
	for _, schema := range e.schemas {
		f.Description = cmp.Or(f.Description, schema.Description)
		f.Deprecated = f.Deprecated || schema.Deprecated
	}
	f.Deprecated = f.Deprecated || deprecation.MatchString(f.Description)
	if f.Description = withoutCredentials(withoutOwnValue(e, f.Description)); f.Description == "" {
		f.Description, f.Undocumented = describe(e, f.Type), true
	}
	f.Listed = len(e.schemas) > 0 || slices.ContainsFunc(e.entries, func(entry *comments.Entry) bool { return r.positions[entry] != "" })
	// An object shows no default, because each of its fields does. Nor does a field of a list's item or a map's entry,
	// whose value in values.yaml is only an example.
	if defaults := e.defaults(); len(defaults) > 0 && !e.sample && (f.Type.Kind != model.Object || f.Type.Shape != nil) {
		if !yamldoc.IsNull(defaults[0]) && !holdsCredential(e.parent, e.name, defaults[0]) {
			f.Default = model.Literal(yamldoc.JSON(defaults[0]))
		}
	}
	return f
}

// comment returns the description that values.yaml gives, preferring that of a key which is not commented out.
func (e *evidence) comment() string {
	for _, example := range []bool{false, true} {
		for _, entry := range e.entries {
			if entry.Example == example && entry.Description != "" {
				return entry.Description
			}
		}
	}
	return ""
}

// describe says what is known of a value that the chart does not document.
func describe(e *evidence, t *model.Type) string {
	var fields, kinds []string
	for _, use := range e.uses {
		for _, site := range use.Sites {
			fields = append(fields, strings.ReplaceAll(strings.Join(site.Path, "."), "."+usage.Item, usage.Item))
			kinds = append(kinds, site.Kind)
		}
	}
	slices.Sort(kinds)
	fields, kinds = slices.Compact(fields), slices.Compact(kinds)
	switch {
	case len(fields) == 1 && fields[0] != "" && kinds[0] != "" && len(kinds) <= 3:
		return fmt.Sprintf("Sets `%s` of the chart's %s.", fields[0], strings.Join(kinds, " and "))
	case e.name == "global" && t.Kind >= model.Object:
		return "The values that the chart and all its subcharts share."
	case t.Kind == model.Object && t.Shape == nil:
		return fmt.Sprintf("The chart's `%s` settings.", e.name)
	}
	return fmt.Sprintf("The chart's `%s` value.", e.name)
}

func describeCore(owner *model.Type, name string) string {
	return fmt.Sprintf("The `%s` field of a Kubernetes %s.", name, owner.Name)
}
