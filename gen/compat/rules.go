package compat

import "slices"

// Rule is a kind of change. Its ID never changes, so scripts can rely on it.
type Rule string

// The changes that break a program, or an object that is stored.
const (
	ChartRemoved          Rule = "CHART_REMOVED"
	KindRemoved           Rule = "KIND_REMOVED"
	VersionRemoved        Rule = "VERSION_REMOVED"
	FieldRemoved          Rule = "FIELD_REMOVED"
	ValueRemoved          Rule = "VALUE_REMOVED"
	EnumMemberRemoved     Rule = "ENUM_MEMBER_REMOVED"
	TypeChanged           Rule = "TYPE_CHANGED"
	FieldRequired         Rule = "FIELD_REQUIRED"
	FieldOptional         Rule = "FIELD_OPTIONAL"
	ObjectClosed          Rule = "OBJECT_CLOSED"
	ScopeChanged          Rule = "SCOPE_CHANGED"
	ValidationTightened   Rule = "VALIDATION_TIGHTENED"
	GoTypeChanged         Rule = "GO_TYPE_CHANGED"
	GoNameRemoved         Rule = "GO_NAME_REMOVED"
	TypeScriptNameRemoved Rule = "TYPESCRIPT_NAME_REMOVED"
	TerraformNameRemoved  Rule = "TERRAFORM_NAME_REMOVED"
	PythonNameRemoved     Rule = "PYTHON_NAME_REMOVED"
	ReferenceChanged      Rule = "REFERENCE_CHANGED"
	ValueRequired         Rule = "VALUE_REQUIRED"
	KubeVersionRaised     Rule = "KUBE_VERSION_RAISED"
	StoredVersionRemoved  Rule = "STORED_VERSION_REMOVED"
)

// The changes that break nothing.
const (
	ChartAdded          Rule = "CHART_ADDED"
	KindAdded           Rule = "KIND_ADDED"
	VersionAdded        Rule = "VERSION_ADDED"
	FieldAdded          Rule = "FIELD_ADDED"
	ValueAdded          Rule = "VALUE_ADDED"
	EnumMemberAdded     Rule = "ENUM_MEMBER_ADDED"
	Deprecated          Rule = "DEPRECATED"
	DefaultChanged      Rule = "DEFAULT_CHANGED"
	ValidationRelaxed   Rule = "VALIDATION_RELAXED"
	ChartVersionChanged Rule = "CHART_VERSION_CHANGED"
	SchemaTypeRenamed   Rule = "SCHEMA_TYPE_RENAMED"
)

// section is a part of a report.
type section struct {
	title string
	rules []Rule
}

// sections lists every rule, in the order of a report. The first holds the breaking ones, and the second
// their accepted findings.
var sections = []section{
	{"Breaking changes", []Rule{
		ChartRemoved, KubeVersionRaised, KindRemoved, VersionRemoved, StoredVersionRemoved, ScopeChanged, FieldRemoved, ValueRemoved,
		EnumMemberRemoved, TypeChanged, FieldRequired, ValueRequired, ValidationTightened, ObjectClosed, FieldOptional,
		ReferenceChanged, GoTypeChanged, GoNameRemoved, TypeScriptNameRemoved, PythonNameRemoved, TerraformNameRemoved,
	}},
	{"Accepted as not breaking", nil},
	{"Changes", []Rule{ChartVersionChanged, Deprecated, DefaultChanged, ValidationRelaxed, SchemaTypeRenamed}},
	{"Additions", []Rule{ChartAdded, KindAdded, VersionAdded, FieldAdded, ValueAdded, EnumMemberAdded}},
}

// section returns the index of the section that a finding is in.
func (f Finding) section() int {
	if f.Accepted {
		return 1
	}
	return slices.IndexFunc(sections, func(s section) bool { return slices.Contains(s.rules, f.Rule) })
}

// Rules returns every rule, in the order of a report.
func Rules() []Rule {
	var all []Rule
	for _, s := range sections {
		all = append(all, s.rules...)
	}
	return all
}
