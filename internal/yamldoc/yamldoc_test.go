package yamldoc

import (
	"fmt"
	"strings"
	"testing"

	"github.com/crd2sdk/crd2sdk/gen/diag"
)

func TestEveryWayToSaveAFileReadsTheSame(t *testing.T) {
	const want = `{"a":[1,1.5,true,null],"b":{"c":"x\ny\n","d":"2024-01-02","e":"="}}`
	const clean = "b:\n  c: |\n    x\n    y\n  d: 2024-01-02\n  e: =\na: [1, 1.5, true, null]\n"
	utf16 := "\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00"
	for name, text := range map[string]string{
		"clean":           clean,
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"BOM":             "\ufeff" + clean,
		"UTF-16":          utf16,
		"empty documents": "# top\n---\n---\n# nothing\n---\n" + clean + "---\n...\n",
		"JSON":            want,
		"JSON with tabs":  strings.ReplaceAll(want, `,"`, ",\n\t\""),
		"YAML 1.1":        strings.Replace(clean, "[1, 1.5, true, null]", "[0x1, 15e-1, yes, ~]", 1),
		"merge keys":      "a: [1, 1.5, true, null]\nb:\n  <<: [&first {c: \"x\\ny\\n\", e: other}, *first]\n  d: 2024-01-02\n  e: =\n",
	} {
		var diags diag.List
		roots := Parse("f", []byte(text), &diags)
		if err := diags.Err(); err != nil || len(roots) != 1 || string(JSON(roots[0])) != want {
			t.Errorf("%s: %d documents, error %v", name, len(roots), err)
		}
	}
}

func TestJSONEscapes(t *testing.T) {
	var diags diag.List
	roots := Parse("f", []byte(`{"a": "\ud83d\ude00 \/ \\ud83d \u00e9"}`), &diags)
	if err := diags.Err(); err != nil || Text(roots[0], "a") != `😀 / \ud83d é` {
		t.Errorf("roots %v, error %v", roots, err)
	}
}

func TestLimits(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 10))
	}
	for text, want := range map[string]string{
		bomb:         "aliases expand to more than",
		"&a [*a]":    "nested deeper than",
		"a: *nobody": "f:1",
		strings.Repeat("[", MaxDepth+2) + strings.Repeat("]", MaxDepth+2): "nested deeper than",
	} {
		var diags diag.List
		if roots := Parse("f", []byte(text), &diags); len(roots) > 0 || !strings.Contains(fmt.Sprint(diags.Err()), want) {
			t.Errorf("%.20q: error %v, want %q", text, diags.Err(), want)
		}
	}
}
