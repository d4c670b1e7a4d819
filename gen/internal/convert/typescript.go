package convert

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/crd2sdk/crd2sdk/gen/internal/emit/nodejs"
	"github.com/crd2sdk/crd2sdk/gen/internal/names"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

const blockIndent = "    "

// TypeScript prints a program as the index.ts of a Pulumi project.
func TypeScript(p *Program, options nodejs.Options) []byte {
	pkg := p.Package
	ts := &tsPrinter{alias: names.TypeScriptIdentifier(pkg.Root.Name)}
	if slices.Contains([]string{"k8s", "pulumi", "secrets"}, ts.alias) {
		ts.alias = "sdk"
	}
	var statements []string
	if len(p.Secrets) > 0 {
		statements = append(statements, "// Secrets stay out of the source. Set each with: pulumi config set --secret KEY\nconst secrets = new pulumi.Config();")
	}
	if p.InstallsCRDs {
		statements = append(statements, construct(ts.sdk("CRDs"), pkg.Name+"-crds"))
	}
	if p.Values != nil {
		ts.inValues = true
		statements = append(statements, construct(ts.sdk(pkg.Chart.Component), pkg.Name, ts.object(p.withOptionsApart().withRemovals(), "")))
		ts.inValues = false
	}
	for _, o := range p.Objects {
		statements = append(statements, ts.resource(o))
	}

	var imports []string
	if ts.usesKubernetes {
		imports = append(imports, `import * as k8s from "@pulumi/kubernetes";`)
	}
	if len(p.Secrets) > 0 || slices.ContainsFunc(p.Objects, func(o *Object) bool { return o.FormerURN != "" }) {
		imports = append(imports, `import * as pulumi from "@pulumi/pulumi";`)
	}
	if ts.usesSDK {
		imports = append(imports, fmt.Sprintf("import * as %s from %s;", ts.alias, nodejs.Quote(nodejs.PackageName(pkg, options))))
	}
	return []byte(strings.Join(imports, "\n") + "\n\n" + strings.Join(statements, "\n\n") + "\n")
}

type tsPrinter struct {
	alias                   string
	usesSDK, usesKubernetes bool
	// inValues is set within chart values, whose open objects take other keys as they are.
	inValues bool
}

func (ts *tsPrinter) sdk(member string) string {
	ts.usesSDK = true
	return ts.alias + "." + member
}

// member returns the shortest way from the package's root to a module, such as "acme.v1".
func member(module model.TypeScriptModule) string {
	if module.AtRoot {
		return module.Version
	}
	return module.Group + "." + module.Version
}

func construct(class, name string, arguments ...string) string {
	return fmt.Sprintf("new %s(%s);", class, strings.Join(append([]string{nodejs.Quote(name)}, arguments...), ", "))
}

func (ts *tsPrinter) resource(o *Object) string {
	var class, args string
	switch {
	case o.Resource != nil:
		class, args = ts.sdk(member(o.Resource.Module.TypeScript)+"."+o.Resource.Name), ts.object(o.Args, "")
	case o.Core != nil:
		class, args = "k8s."+strings.ReplaceAll(o.Core.Path, "/", ".")+"."+o.Kind, ts.object(o.Args, "")
	default:
		identity := []string{"apiVersion: " + nodejs.Quote(o.APIVersion), "kind: " + nodejs.Quote(o.Kind)}
		class, args = "k8s.apiextensions.CustomResource", block("{", append(identity, ts.entries(o.Args.Entries, "")...), "}", "")
	}
	ts.usesKubernetes = ts.usesKubernetes || o.Resource == nil
	arguments := []string{args}
	if options := tsOptions(o); len(options) > 0 {
		arguments = append(arguments, "{ "+strings.Join(options, ", ")+" }")
	}
	if o.Variable != "" {
		return "const " + o.Variable + " = " + construct(class, o.Name, arguments...)
	}
	return construct(class, o.Name, arguments...)
}

func tsOptions(o *Object) (options []string) {
	var needed []string
	for _, other := range o.DependsOn {
		needed = append(needed, other.Variable)
	}
	if len(needed) > 0 {
		options = append(options, "dependsOn: ["+strings.Join(needed, ", ")+"]")
	}
	if o.FormerURN != "" {
		options = append(options, "aliases: [`urn:pulumi:${pulumi.getStack()}::${pulumi.getProject()}::"+inTemplate(o.FormerURN)+"`]")
	}
	if o.ImportID != "" {
		options = append(options, "import: "+nodejs.Quote(o.ImportID))
	}
	if o.SecretMetadata {
		options = append(options, `additionalSecretOutputs: ["metadata"]`)
	}
	return options
}

// block prints one element a line. indent is that of the line on which it opens.
func block(open string, elements []string, closing, indent string) string {
	var text strings.Builder
	for _, element := range elements {
		text.WriteString("\n" + indent + blockIndent + element + ",")
	}
	if len(elements) > 0 {
		text.WriteString("\n" + indent)
	}
	return open + text.String() + closing
}

func (ts *tsPrinter) entries(entries []Entry, indent string) (printed []string) {
	for _, entry := range entries {
		printed = append(printed, nodejs.Key(entry.Key)+": "+ts.value(entry.Value, indent+blockIndent))
	}
	return printed
}

func (ts *tsPrinter) object(v *Value, indent string) string {
	var declared, others []Entry
	for _, entry := range v.Entries {
		if entry.Field == nil && !ts.inValues {
			others = append(others, entry)
		} else {
			declared = append(declared, entry)
		}
	}
	elements := ts.entries(declared, indent)
	if inner := indent + blockIndent; len(others) > 0 {
		elements = append(elements, block("..."+ts.sdk("otherFields({"), ts.entries(others, inner), "})", inner))
	}
	return block("{", elements, "}", indent)
}

func (ts *tsPrinter) value(v *Value, indent string) string {
	switch {
	case v.SecretKey != "":
		return "secrets.requireSecret(" + nodejs.Quote(v.SecretKey) + ")"
	case v.Ref != nil:
		return v.Ref.Target.Variable + "." + v.Ref.TypeScriptMethod + "()"
	case v.Forced:
		return "null as never"
	}
	switch v.Type.Kind {
	case model.Any:
		return "null"
	case model.Object:
		return ts.object(v, indent)
	case model.Map:
		return block("{", ts.entries(v.Entries, indent), "}", indent)
	case model.List:
		items := make([]string, len(v.Items))
		for i, item := range v.Items {
			items[i] = ts.value(item, indent+blockIndent)
		}
		if line := strings.Join(items, ", "); len(line) <= 60 && !strings.Contains(line, "\n") {
			return "[" + line + "]"
		}
		return block("[", items, "]", indent)
	case model.String:
		return tsString(v.Literal.Text())
	default:
		return string(v.Literal)
	}
}

// tsString keeps a script or a file readable, where a template literal can hold it.
func tsString(text string) string {
	unprintable := func(r rune) bool { return r != '\n' && r != '\t' && !unicode.IsPrint(r) }
	if strings.Contains(strings.TrimSpace(text), "\n") && !strings.ContainsFunc(text, unprintable) {
		return "`" + inTemplate(text) + "`"
	}
	return nodejs.Quote(text)
}

func inTemplate(text string) string {
	return strings.NewReplacer(`\`, `\\`, "`", "\\`", "${", `\${`).Replace(text)
}
