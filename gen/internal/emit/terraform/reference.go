package terraform

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/internal/emit/prose"
	"github.com/crd2sdk/crd2sdk/gen/internal/fileset"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// longestDefault bounds the defaults that documentation quotes.
const longestDefault = 120

// page is a Markdown file.
type page struct {
	bytes.Buffer
	// sections document nested objects. Objects whose tables read the same share one.
	sections []section
	byTable  map[string]int
	// visits counts objects from the top down, which is the order of the sections.
	visits int
}

type section struct {
	id, visit   int
	path, table string
}

func newPage(title string) *page {
	p := &page{byTable: map[string]int{}}
	p.printf("<!-- %s -->\n\n# %s\n", fileset.Marker, prose.Markdown(title))
	return p
}

func (p *page) printf(format string, args ...any) { fmt.Fprintf(p, format, args...) }

func (p *page) paragraph(markdown string) {
	if markdown != "" {
		p.printf("\n%s\n", markdown)
	}
}

const fieldHeader = "| Name | Type | Description |\n| --- | --- | --- |\n"

// reference writes a module's variables and outputs, and then every object below the variables.
func (p *page) reference(inputs []*model.Field, options []option, outputs []output) {
	p.printf("\n## Inputs\n\n%s", fieldHeader)
	for _, in := range inputs {
		p.WriteString(p.row(in.TerraformName, in.TerraformName, in))
	}
	p.printf("\n## Options\n\n| Name | Type | Default | Description |\n| --- | --- | --- | --- |\n")
	for _, o := range options {
		p.printf("| %s | %s | %s | %s |\n", prose.Code(o.name), prose.Code(o.hclType), prose.Code(o.hclDefault), prose.Markdown(o.description))
	}
	p.printf("\n## Outputs\n\n| Name | Description |\n| --- | --- |\n")
	for _, o := range outputs {
		p.printf("| %s | %s |\n", prose.Code(o.name), prose.Markdown(o.description))
	}
	p.printf("\n## Objects\n")
	slices.SortFunc(p.sections, func(a, b section) int { return a.visit - b.visit })
	for _, s := range p.sections {
		p.printf("\n### <a id=\"object-%d\"></a>%s\n\n%s%s", s.id, prose.Code(s.path), fieldHeader, s.table)
	}
}

func (p *page) row(name, path string, field *model.Field) string {
	var notes []string
	if field.Required {
		notes = append(notes, "**Required.**")
	}
	if field.Deprecated {
		notes = append(notes, "**Deprecated.**")
	}
	if field.Description != "" {
		notes = append(notes, prose.Markdown(field.Description))
	}
	if field.Default != "" && len(field.Default) <= longestDefault {
		notes = append(notes, "Default: "+prose.Code(string(field.Default)))
	}
	return "| " + prose.Code(name) + " | " + p.typeName(path, field.Type) + " | " + strings.Join(notes, " ") + " |\n"
}

func (p *page) typeName(path string, typ *model.Type) string {
	var choices []string
	switch {
	case typ.Kind == model.List:
		return "list of " + p.typeName(path+"[]", typ.Elem)
	case typ.Kind == model.Map:
		return "map of " + p.typeName(path+".*", typ.Elem)
	case typ.Kind == model.Object && typ.Shape.IsCore():
		return "Kubernetes " + prose.Code(typ.Shape.ID())
	case typ.Kind == model.Object && len(typ.Fields) > 0:
		return fmt.Sprintf("[object](#object-%d)", p.section(path, typ))
	case len(typ.Enum) > 0:
		for _, member := range typ.Enum {
			choices = append(choices, prose.Code(string(member)))
		}
	default:
		for _, kind := range accepted(typ) {
			choices = append(choices, kind.String())
		}
	}
	return strings.Join(choices, " or ")
}

func (p *page) section(path string, typ *model.Type) (id int) {
	p.visits++
	visit := p.visits
	var rows strings.Builder
	for _, field := range typ.Fields {
		rows.WriteString(p.row(field.Name, path+"."+field.Name, field))
	}
	table := rows.String()
	if _, ok := p.byTable[table]; !ok {
		p.byTable[table] = len(p.sections)
		p.sections = append(p.sections, section{id: len(p.sections), visit: visit, path: path, table: table})
	}
	return p.byTable[table]
}
