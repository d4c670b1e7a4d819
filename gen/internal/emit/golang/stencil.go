package golang

import (
	"bytes"
	"go/format"
	"path"
	"reflect"
	"strconv"
	"strings"
	"sync"

	"github.com/dave/jennifer/jen"
)

// A stencil is Go declarations with blanks. Blanks is a struct of strings, with a field for each blank.
//
// The declarations are built and formatted once, with a placeholder in every field. [stencil.stamp] then only copies
// that text, with real names in place of the placeholders.
type stencil[Blanks any] func() (*pattern, error)

// pattern is the formatted text of a stencil, cut at its placeholders.
type pattern struct {
	// Between texts[i] and texts[i+1] stands the field of Blanks with the index fields[i].
	texts   []string
	fields  []int
	imports []string
}

// A placeholder is a field's index between two of this letter. It fits in any identifier, and no stencil has it.
const placeholderMark = "ǂ"

// newStencil returns a stencil that is built on first use. gofmt cannot know how wide a blank will be, so no
// declaration may need a column to line up after one.
func newStencil[Blanks any](build func(Blanks) []jen.Code) stencil[Blanks] {
	return sync.OnceValues(func() (*pattern, error) {
		var placeholders Blanks
		fields := reflect.ValueOf(&placeholders).Elem()
		for i := range fields.NumField() {
			fields.Field(i).SetString(placeholderMark + strconv.Itoa(i) + placeholderMark)
		}
		file := jen.NewFile("stencil")
		file.NoFormat = true
		for _, declaration := range build(placeholders) {
			file.Add(declaration).Line()
		}
		var rough bytes.Buffer
		if err := file.Render(&rough); err != nil {
			return nil, err
		}
		formatted, err := format.Source(rough.Bytes())
		if err != nil {
			return nil, err
		}
		return newPattern(string(formatted))
	})
}

// newPattern takes a whole Go file.
func newPattern(source string) (*pattern, error) {
	p := &pattern{}
	_, body, _ := strings.Cut(source, "\n\n")
	if strings.HasPrefix(body, "import") {
		var imports string
		imports, body, _ = strings.Cut(body, "\n\n")
		for i, quoted := range strings.Split(imports, `"`) {
			if i%2 == 1 {
				p.imports = append(p.imports, quoted)
			}
		}
	}
	for i, piece := range strings.Split(body+"\n", placeholderMark) {
		if i%2 == 0 {
			p.texts = append(p.texts, piece)
			continue
		}
		field, err := strconv.Atoi(piece)
		if err != nil {
			return nil, err
		}
		p.fields = append(p.fields, field)
	}
	return p, nil
}

// stamp writes the declarations to f. Each of the blanks is an identifier, a type or another Go expression.
func (s stencil[Blanks]) stamp(f *file, blanks Blanks) {
	p, err := s()
	if err != nil {
		f.err = err
		return
	}
	for _, importPath := range p.imports {
		f.imports[importPath] = path.Base(importPath)
	}
	values := reflect.ValueOf(&blanks).Elem()
	for i, field := range p.fields {
		f.write(p.texts[i], values.Field(field).String())
	}
	f.write(p.texts[len(p.fields)])
}
