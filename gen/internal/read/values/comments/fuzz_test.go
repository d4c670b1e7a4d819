package comments

import (
	"strings"
	"testing"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// FuzzRead checks that comments never add a default or take one away, whatever they hold.
func FuzzRead(f *testing.F) {
	f.Add("# -- (int) Text.\n# @default -- one\na: # @schema type:[string]\nb: []\n# - c: 1\n#   # d: 2\n")
	f.Add("a:\n  # +docs:property\n  # b: 1\n\n  c: |\n    # text\n## @param a.c [string] Text, as in `c: 1`.\nd: &d {e: 1}\nf:\n- *d\n")
	f.Add("# @schema\r\n# type: object\r\n# @schema\r\n# a.b -- Text.\r\na: {}\r\n  # b: {c: [1]}\r\n")
	f.Fuzz(func(t *testing.T, text string) {
		for _, root := range yamldoc.Parse("values.yaml", []byte(text), &diag.List{}) {
			checkDefaults(t, Read([]byte(text), root))
		}
	})
}

func checkDefaults(t *testing.T, e *Entry) {
	if strings.Contains(e.Description, "\r\n") {
		t.Errorf("the description %q holds a Windows line ending", e.Description)
	}
	nodes := 0
	for weight, children := range map[int][]*Entry{1: e.Items, 2: e.Fields} {
		for _, child := range children {
			if !child.Example {
				nodes += weight
				checkDefaults(t, child)
			}
		}
	}
	if nodes != len(e.Node.Content) {
		t.Errorf("%q has entries for %d nodes of %d", e.Name, nodes, len(e.Node.Content))
	}
}
