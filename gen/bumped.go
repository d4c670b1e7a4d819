package gen

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/crd2sdk/crd2sdk/gen/compat"
	"github.com/crd2sdk/crd2sdk/gen/internal/emit/prose"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/source"
	"github.com/crd2sdk/crd2sdk/gen/internal/release"
	"github.com/crd2sdk/crd2sdk/gen/internal/validate"
)

// Bumped says what a bump did, or would do. If there was nothing new, only From and To are set.
type Bumped struct {
	// From and To are versions of the chart or of the CRDs' project. They are empty if there is neither.
	From, To string
	// Result is the new SDK.
	Result *Result
	// Report compares the new SDK with the last release.
	Report *compat.Report
	// Entry is the changelog's new entry, in Markdown.
	Entry []byte
	// Own is the new version's verdict on the files in bump.files, if there are any.
	Own *Validation
}

// Moved reports whether upstream has another version now.
func (b *Bumped) Moved() bool { return b.From != "" && b.To != "" && !source.SameVersion(b.From, b.To) }

func (s *SDK) entry(bumped *Bumped, lastVersion string) release.Entry {
	subject := "the CRDs"
	if chart := s.Package.Chart; chart != nil {
		subject = "the " + prose.Markdown(chart.Name) + " chart"
	}
	sentences := []string{time.Now().UTC().Format(time.DateOnly) + "."}
	if bumped.Moved() {
		sentences = append(sentences, fmt.Sprintf("Updates %s from %s to %s.", subject, prose.Markdown(bumped.From), prose.Markdown(bumped.To)))
	} else if len(bumped.Report.Findings) > 0 {
		sentences = append(sentences, "Follows changes to the SDK's inputs or settings.")
	}
	if link := s.upstreamLink(); link != "" {
		sentences = append(sentences, "See "+prose.Link("upstream", link)+".")
	}
	const anyModule = "example.com/sdk"
	if module := s.config.Go.Module; module != "" && release.ModulePath(anyModule, lastVersion) != release.ModulePath(anyModule, s.Package.Version) {
		sentences = append(sentences, "The Go module is now "+prose.Code(module)+".")
	}
	return release.Entry{Version: s.Package.Version, Intro: strings.Join(sentences, " "), Report: strings.TrimSpace(string(bumped.Report.Markdown()))}
}

// Text is the report, and then the verdict on the user's own files.
func (b *Bumped) Text() []byte {
	text := b.Report.Text()
	if b.Own == nil {
		return text
	}
	summary, refusals := b.refusals()
	for _, refusal := range refusals {
		text = fmt.Appendf(text, "refused  %s: %s\n", refusal.place, refusal.cause)
	}
	return append(text, summary+"\n"...)
}

// Markdown is the body of a pull request: the changelog's entry, and then the verdict on the user's own files.
func (b *Bumped) Markdown() []byte {
	if b.Own == nil {
		return b.Entry
	}
	const mostBytes = 4000 // What the report leaves of a pull request's body.
	summary, refusals := b.refusals()
	section := "\n### Your own files\n\n" + summary + "\n"
	for i, refusal := range refusals {
		if i == 0 {
			section += "\n"
		} else if len(section) > mostBytes {
			section += fmt.Sprintf("- and %d more, which `crd2sdk bump --dry-run` lists\n", len(refusals)-i)
			break
		}
		section += "- " + prose.Code(refusal.place) + ": " + prose.Markdown(refusal.cause) + "\n"
	}
	return append(slices.Clone(b.Entry), section...)
}

type refusedPart struct{ place, cause string }

func (b *Bumped) refusals() (summary string, parts []refusedPart) {
	files := map[string]bool{}
	for _, f := range b.Own.Findings {
		if f.Severity == validate.Error {
			words := slices.DeleteFunc([]string{f.Object, f.Path, f.Message}, func(word string) bool { return word == "" })
			files[f.File], parts = true, append(parts, refusedPart{fmt.Sprintf("%s:%d", f.File, f.Line), strings.Join(words, ": ")})
		}
	}
	checked := fmt.Sprintf("(resources checked: %d; values files: %d)", b.Own.Resources, b.Own.ValuesFiles)
	if len(files) == 0 {
		return "The new version refuses none of your own files " + checked + ".", nil
	}
	return fmt.Sprintf("The new version refuses %d of your own files %s.", len(files), checked), parts
}
