package chart

import (
	"fmt"
	"net/url"
	"testing"
)

func TestRedact(t *testing.T) {
	for _, c := range []struct {
		value        any
		quoted, want string
	}{
		{"a\"b\nc'd", fmt.Sprintf("%q", fmt.Sprintf("%q", "a\"b\nc'd")), `"\"[value]\""`},
		{"it's <mine>", `'it''s \u003cmine\u003e'`, `'[value]\u003e'`},
		{"p@ss word/1", url.QueryEscape("p@ss word/1"), "[value]"},
		{"0123456789abcdef", "0123456789...", "[value]..."},
		{"!@#$%^&*", "!@#$%^&*", "[value]"},
		{"пароль\n123", "пароль 123", "[value]"},
		{float64(987654321), "9.87654321e+08 987654321", "[value] [value]"},
		{"true", "true", "true"},
		{"s3cr", "s3cr, czNjcg== and s3cret", "[value], [value] and s3cret"},
		{int64(4821), "pin=4821 in 48210", "pin=[value] in 48210"},
		{"a\"b", `"a\"b"`, `"[value]"`},
		{"a", `a "a"`, `a "[value]"`},
		{"g-o-t!", "", ""},
	} {
		if got := redact("got "+c.quoted, table{"a": []any{c.value}}); got != "got "+c.want {
			t.Errorf("%q: %s, want got %s", c.value, got, c.want)
		}
	}
}
