package golang

import (
	"bytes"
	"go/format"
	"path"
	"strings"
	"sync"

	"github.com/dave/jennifer/jen"

	"github.com/crd2sdk/crd2sdk/templates"
)

// PulumiImport is the import path of Pulumi's Go SDK.
const PulumiImport = pulumiModule + "/go/pulumi"

// The packages that stencils use.
const (
	contextPath = "context"
	embedPath   = "embed"
	reflectPath = "reflect"
	pulumiPath  = PulumiImport
	customPath  = templates.ImportPath + "/custom"
	installPath = templates.ImportPath + "/install"
	wirePath    = templates.ImportPath + "/wire"
)

// Slots stand for the first, second and later arguments of a stamp. They are letters, so they fit in any identifier.
const (
	slot1, slot2, slot3, slot4, slot5 = "α", "β", "γ", "δ", "ε"

	slots = slot1 + slot2 + slot3 + slot4 + slot5
)

// A stencil is formatted Go declarations with slots.
type stencil func() (*cutStencil, error)

type cutStencil struct {
	// texts surround the slots, whose argument numbers are in order.
	texts   []string
	order   []int
	imports []string
}

// newStencil returns a stencil that is built on first use. Its declarations must not align anything with a slot.
func newStencil(build func() []jen.Code) stencil {
	return sync.OnceValues(func() (*cutStencil, error) {
		file := jen.NewFile("stencil")
		file.NoFormat = true
		for _, declaration := range build() {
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
		return cut(string(formatted)), nil
	})
}

func cut(source string) *cutStencil {
	_, body, _ := strings.Cut(source, "\n\n")
	s := &cutStencil{}
	if strings.HasPrefix(body, "import") {
		var imports string
		imports, body, _ = strings.Cut(body, "\n\n")
		for i, quoted := range strings.Split(imports, `"`) {
			if i%2 == 1 {
				s.imports = append(s.imports, quoted)
			}
		}
	}
	for {
		at := strings.IndexAny(body, slots)
		if at < 0 {
			s.texts = append(s.texts, body+"\n")
			return s
		}
		slot := body[at : at+len(slot1)]
		s.texts, s.order = append(s.texts, body[:at]), append(s.order, strings.Index(slots, slot)/len(slot))
		body = body[at+len(slot):]
	}
}

// stamp writes a stencil with its slots filled. Arguments are identifiers, type expressions or quoted strings.
func (f *file) stamp(s stencil, arguments ...string) {
	cut, err := s()
	if err != nil {
		f.err = err
		return
	}
	for _, importPath := range cut.imports {
		f.imports[importPath] = path.Base(importPath)
	}
	for i, argument := range cut.order {
		f.body.WriteString(cut.texts[i])
		f.body.WriteString(arguments[argument])
	}
	f.body.WriteString(cut.texts[len(cut.order)])
}
