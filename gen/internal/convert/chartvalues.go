package convert

import (
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// Finding is a part of a values file that does not fit the chart's types.
type Finding struct {
	diag.Diagnostic
	// Path leads to that part: keys, and positions in lists.
	Path []string
	// Reason is the Message less the path, and Suggestion the key or value that was probably meant.
	Reason, Suggestion string
}

// ReadValues returns the program that installs the chart with the values in files, and what does not fit the types.
// As in Helm, later documents are merged over earlier ones, and all of them over the chart's defaults.
func ReadValues(pkg *model.Package, defaults map[string]any, files []yamldoc.File, diags *diag.List) (*Program, []Finding) {
	values := pkg.Chart.Values
	r := newReader(&Program{Package: pkg, Values: &Value{Type: values}}, diags)
	for _, file := range files {
		r.file = file.Name
		for _, document := range yamldoc.ParseValues(file.Name, file.Data, diags) {
			r.copies.learn(document)
			r.program.Values.merge(r.value(document, slot{declared: values, as: values, path: "values", name: pkg.Name, defaults: defaults, inValues: true}))
		}
	}
	return r.program, r.findings
}

// misfit records a part of the input that does not fit its type. The message starts with the slot's path.
func (r *reader) misfit(node *yaml.Node, at slot, format string, args ...any) {
	reason := fmt.Sprintf(format, args...)
	r.record(node, at.path+" "+reason, Finding{Path: at.keys, Reason: reason})
}

// unknown records a key that the object in a slot does not have.
func (r *reader) unknown(key *yaml.Node, at slot) {
	known := fieldNames(at.declared)
	finding := Finding{Path: append(slices.Clip(at.keys), key.Value), Reason: "unknown field"}
	finding.Suggestion, _ = diag.Nearest(key.Value, known)
	r.record(key, fmt.Sprintf("%s has no field %q%s", at.path, key.Value, diag.Suggest(key.Value, known)), finding)
}

// notInEnum records a value that is none of those that a slot allows. The finding's Reason leaves the value out.
func (r *reader) notInEnum(node *yaml.Node, at slot, value model.Literal) {
	var members []string
	for _, member := range at.declared.Enum {
		members = append(members, member.Text())
	}
	finding := Finding{Path: at.keys, Reason: fmt.Sprintf("must be one of %s", at.declared.Enum)}
	finding.Suggestion, _ = diag.Nearest(value.Text(), members)
	r.record(node, fmt.Sprintf("%s %s, not %s", at.path, finding.Reason, value), finding)
}

func (r *reader) record(node *yaml.Node, message string, finding Finding) {
	finding.Diagnostic = diag.Diagnostic{Pos: yamldoc.Pos(r.file, node), Message: message}
	r.diags.Add(finding.Diagnostic)
	r.findings = append(r.findings, finding)
}

// remove records a null that takes a default away. No typed field can say that.
func (r *reader) remove(keys []string) {
	if r.program.Removals == nil {
		r.program.Removals = &Value{Type: model.FreeForm(diag.Pos{})}
	}
	v := &Value{Type: anything}
	for _, key := range slices.Backward(keys) {
		v = &Value{Type: model.FreeForm(diag.Pos{}), Entries: []Entry{{Key: key, Value: v}}}
	}
	r.program.Removals.merge(v)
}

// merge lays the entries of over on those of v.
func (v *Value) merge(over *Value) {
	hasEntries := func(v *Value) bool { return v.Type.Kind == model.Object || v.Type.Kind == model.Map }
	for _, entry := range over.Entries {
		switch i := slices.IndexFunc(v.Entries, func(e Entry) bool { return e.Key == entry.Key }); {
		case i < 0:
			v.Entries = append(v.Entries, entry)
		case hasEntries(v.Entries[i].Value) && hasEntries(entry.Value):
			v.Entries[i].Value.merge(entry.Value)
		default:
			v.Entries[i] = entry
		}
	}
}

// withRemovals returns the component's arguments, with the removals in the option that takes untyped values.
func (p *Program) withRemovals() *Value {
	if p.Removals == nil {
		return p.Values
	}
	options := p.Package.Chart.HelmOptions
	untyped := &Value{Type: options.Type, Entries: []Entry{{Key: "values", Field: options.Type.Field("values"), Value: p.Removals}}}
	return &Value{Type: p.Values.Type, Entries: append(slices.Clip(p.Values.Entries), Entry{Key: options.Name, Field: options, Value: untyped})}
}

// withOptionsApart is for a language in which a chart's value can have the name of the release's options. It moves
// such a value to where the removals go.
func (p *Program) withOptionsApart() *Program {
	at := slices.IndexFunc(p.Values.Entries, func(e Entry) bool { return e.Key == p.Package.Chart.HelmOptions.Name })
	if at < 0 {
		return p
	}
	apart := *p
	apart.Values = &Value{Type: p.Values.Type, Entries: slices.Delete(slices.Clone(p.Values.Entries), at, at+1)}
	apart.Removals = &Value{Type: model.FreeForm(diag.Pos{}), Entries: []Entry{p.Values.Entries[at]}}
	if p.Removals != nil {
		apart.Removals.merge(p.Removals)
	}
	return &apart
}
