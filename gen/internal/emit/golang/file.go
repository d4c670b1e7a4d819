package golang

import (
	"bytes"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

// file is a Go file in the making. What it writes is already as gofmt would leave it.
type file struct {
	options    Options
	module     *model.Module
	packageDoc string
	// imports maps import paths to the names that the body uses.
	imports map[string]string
	body    *bytes.Buffer
	// families are the types to register with Pulumi.
	families []family
	err      error
}

// family is an Input interface, a value that implements it, and an Output type.
type family struct{ name, value string }

// bodies lends buffers that have grown already. [file.bytes] gives them back.
var bodies = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func newFile(options Options, module *model.Module) *file {
	return &file{options: options, module: module, imports: map[string]string{}, body: bodies.Get().(*bytes.Buffer)}
}

// qualify returns how this file refers to a name in module m.
func (f *file) qualify(m *model.Module, name string) string {
	if m == f.module {
		return name
	}
	alias := m.Name
	if m.Role == model.VersionModule {
		// A version alone could be any word, and a group's name could be one of Kubernetes'.
		alias = "sdk" + m.Name
	}
	f.imports[f.options.Import(m)] = alias
	return alias + "." + name
}

// from returns how this file refers to a name in the package at importPath.
func (f *file) from(importPath, name string) string {
	f.imports[importPath] = path.Base(importPath)
	return path.Base(importPath) + "." + name
}

func (f *file) write(texts ...string) {
	for _, text := range texts {
		f.body.WriteString(text)
	}
}

// row is one line of a struct or of a grouped declaration, with the comment above it.
type row struct {
	doc   string
	cells []string
}

// block writes rows between open and end. As in gofmt, columns line up from one comment to the next, so the rows
// between two comments must have equally many cells.
func (f *file) block(open string, rows []row, end string) {
	f.write(open)
	if len(rows) > 0 {
		f.write("\n")
	}
	for len(rows) > 0 {
		length := 1
		for length < len(rows) && rows[length].doc == "" {
			length++
		}
		writeComment(f.body, "\t", rows[0].doc)
		f.aligned(rows[:length])
		rows = rows[length:]
	}
	f.write(end, "\n\n")
}

func (f *file) aligned(rows []row) {
	widths := make([]int, len(rows[0].cells))
	for _, r := range rows {
		for i, cell := range r.cells {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	for _, r := range rows {
		f.write("\t")
		last := len(r.cells) - 1
		for i, cell := range r.cells[:last] {
			f.write(cell, strings.Repeat(" ", widths[i]-utf8.RuneCountInString(cell)+1))
		}
		f.write(r.cells[last], "\n")
	}
}

func (f *file) structType(doc, name string, rows []row) {
	f.doc(doc)
	if len(rows) == 0 {
		f.block("type "+name+" struct{", nil, "}")
	} else {
		f.block("type "+name+" struct {", rows, "}")
	}
}

func (f *file) bytes() []byte {
	if len(f.families) > 0 {
		f.write("func init() {\n\t", f.from(wirePath, "Register"), "(\n")
		for _, family := range f.families {
			f.write("\t\t(*", family.name, "Input)(nil), ", family.value, ", ", family.name, "Output{},\n")
		}
		f.write("\t)\n}\n\n")
	}
	source := header()
	source.Grow(f.body.Len() + 1024)
	writeTopLevelComment(source, f.packageDoc)
	source.WriteString("package " + f.module.Name + "\n\n")

	f.writeImports(source)
	source.Write(f.body.Bytes())
	f.body.Reset()
	bodies.Put(f.body)
	f.body = nil
	return bytes.TrimSuffix(source.Bytes(), []byte("\n"))
}

// writeImports writes three groups: the standard library, other modules, and the SDK's own packages.
func (f *file) writeImports(source *bytes.Buffer) {
	specs := map[string]string{}
	for importPath, name := range f.imports {
		importPath = f.options.shippedImport(importPath)
		if specs[importPath] = strconv.Quote(importPath); name != path.Base(importPath) {
			specs[importPath] = name + " " + specs[importPath]
		}
	}
	var standard, others, own string
	for _, importPath := range slices.Sorted(maps.Keys(specs)) {
		switch line := "\t" + specs[importPath] + "\n"; {
		case strings.HasPrefix(importPath, f.options.ImportPath+"/"):
			own += line
		case strings.Contains(importPath, "."):
			others += line
		default:
			standard += line
		}
	}
	if groups := slices.DeleteFunc([]string{standard, others, own}, func(group string) bool { return group == "" }); len(groups) > 0 {
		source.WriteString("import (\n" + strings.Join(groups, "\n") + ")\n\n")
	}
}
