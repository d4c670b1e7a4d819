package golang

import (
	"bytes"
	"testing"
)

func FuzzShortcutAgreesWithGofmt(f *testing.F) {
	for _, seed := range []string{"The types of a.b[], as [pkg.Name] at https://a.test/(b).", "A ``b'' ", "[a]: http://b", "A\n\nTitle\n\nb", "A\t+build\r\u202e", "- a", "A\n - b"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var got, want bytes.Buffer
		writeTopLevelComment(&got, text)
		if writeLaidOut(&want, text); got.String() != want.String() {
			t.Errorf("got %q, want %q", got.String(), want.String())
		}
	})
}
