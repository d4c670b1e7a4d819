package python

import (
	"bytes"
	"fmt"
	"path"
	"strconv"
	"strings"

	generator "github.com/pulumi/pulumi/pkg/v3/codegen/python"

	"github.com/crd2sdk/crd2sdk/gen/internal/emit/prose"
	"github.com/crd2sdk/crd2sdk/gen/internal/emit/pschema"
	"github.com/crd2sdk/crd2sdk/gen/internal/fileset"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// source collects the lines of a Python file.
type source struct{ bytes.Buffer }

func (s *source) line(format string, args ...any) { fmt.Fprintf(s, format+"\n", args...) }

var docstringEscapes = strings.NewReplacer(`\`, `\\`, `"""`, `\"\"\"`)

// docstring writes one of the paragraphs that are not empty.
func (s *source) docstring(indent string, paragraphs ...string) {
	text := prose.Paragraphs(paragraphs...)
	if text == "" {
		return
	}
	s.line(`%s"""`, indent)
	for line := range strings.SplitSeq(docstringEscapes.Replace(pschema.PlainText(text)), "\n") {
		s.line("%s", strings.TrimRight(indent+line, " \t"))
	}
	s.line(`%s"""`, indent)
}

func (s *source) file(path string) fileset.File { return markedFile(path, s.Bytes()) }

func markedFile(path string, body []byte) fileset.File {
	return fileset.File{Path: path, Data: append([]byte("# "+fileset.Marker+"\n\n"), body...)}
}

// Quote returns text as a string literal. Python reads all of Go's escapes alike.
func Quote(text string) string { return strconv.Quote(strings.ToValidUTF8(text, "\uFFFD")) }

// Literal returns a JSON scalar as Python.
func Literal(value model.Literal) string {
	switch {
	case value[0] == '"':
		return Quote(value.Text())
	case value == "true":
		return "True"
	case value == "false":
		return "False"
	}
	return string(value)
}

func tuple(texts []string) string {
	var items strings.Builder
	for _, text := range texts {
		items.WriteString(Quote(text) + ", ")
	}
	return "(" + strings.TrimSuffix(items.String(), " ") + ")"
}

// FieldName returns a field's name as an argument, a key and an attribute.
func FieldName(f *model.Field) string { return generator.PyName(f.PortableName()) }

// Identifier returns a word of letters and digits as a name that Python can have.
func Identifier(word string) string {
	if word[0] <= '9' {
		return "x" + word
	}
	return generator.EnsureKeywordSafe(word)
}

// Folder returns that of a group's version, below the package: "acme/v1".
func Folder(module *model.Module) string {
	return Identifier(path.Dir(module.Path)) + "/" + Identifier(module.Name)
}

// namespace names the module that has a module's types, and the one that has its shapes.
func namespace(module *model.Module) string {
	if module.Role == model.CoreModule {
		return "k8s__" + strings.ReplaceAll(module.Path, "/", "_")
	}
	return module.TypeScript.Namespace
}
