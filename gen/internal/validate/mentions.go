package validate

import (
	"bytes"
	"iter"
	"slices"
	"unicode"

	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// Needed returns a test for the CRD files that may define a kind of the objects in files. It parses nothing, since
// reading every CRD is most of a run on a few objects. It may miss a file, which [Against.Rest] makes up for.
func Needed(files []File) func(yamldoc.File) bool {
	used := map[string]bool{}
	for _, file := range files {
		for name := range kindsIn(file.Data) {
			used[name] = true
		}
	}
	return func(crds yamldoc.File) bool {
		return slices.ContainsFunc(slices.Collect(kindsIn(crds.Data)), func(name string) bool { return used[name] })
	}
}

// kindsIn yields the word after each "kind:" in YAML or JSON.
func kindsIn(text []byte) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := range bytes.SplitSeq(text, []byte("kind")) {
			rest, isKey := bytes.CutPrefix(bytes.TrimLeft(rest, `"' `), []byte(":"))
			rest = bytes.TrimLeft(rest, `"' `)
			after := bytes.TrimLeftFunc(rest, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
			if word := rest[:len(rest)-len(after)]; isKey && len(word) > 0 && !yield(string(word)) {
				return
			}
		}
	}
}
