package release

import (
	"errors"
	"io/fs"
	"os"
	"strings"

	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// Entry is one release in a changelog.
type Entry struct {
	Version string
	// Intro is the first paragraph, and Report the rest.
	Intro, Report string
}

func (e Entry) heading() string { return "## " + e.Version }

func (e Entry) body() string { return e.Intro + "\n\n" + e.Report + "\n" }

// Markdown returns the whole entry.
func (e Entry) Markdown() []byte { return []byte(e.heading() + "\n\n" + e.body()) }

// Changelog adds an entry above the newest release in a changelog, which need not exist, and keeps all the rest. If
// that release is the entry's own, written by hand or by a run that was killed, it gets only what it lacks.
func Changelog(path string, entry Entry) (Edit, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		data = []byte("# Changelog\n")
	} else if err != nil {
		return Edit{}, err
	}
	data = yamldoc.UTF8(data)
	text := strings.TrimPrefix(string(data), "\ufeff")
	mark := string(data[:len(data)-len(text)])
	at, added := nextRelease(text), string(entry.Markdown())
	if heading, rest, _ := strings.Cut(text[at:], "\n"); strings.TrimSpace(heading) == entry.heading() {
		section := rest[:nextRelease(rest)]
		if strings.Contains(strings.ReplaceAll(section, "\r", ""), entry.Report) {
			return Edit{Path: path, Data: data}, nil
		}
		at, added = len(text)-len(rest)+len(section), entry.body()
	}
	if at < len(text) {
		added += "\n"
	}
	if above := strings.ReplaceAll(text[:at], "\r", ""); above != "" {
		newlines := len(above) - len(strings.TrimRight(above, "\n"))
		added = strings.Repeat("\n", max(0, 2-newlines)) + added
	}
	if strings.Contains(text, "\r\n") {
		added = strings.ReplaceAll(added, "\n", "\r\n")
	}
	return Edit{Path: path, Data: []byte(mark + text[:at] + added + text[at:])}, nil
}

// nextRelease returns where the first release's heading starts in text, or else its end.
func nextRelease(text string) (at int) {
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "## ") && !strings.Contains(strings.ToLower(line), "unreleased") {
			break
		}
		at += len(line)
	}
	return at
}
