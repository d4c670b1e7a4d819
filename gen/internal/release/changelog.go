package release

import (
	"errors"
	"io/fs"
	"os"
	"strings"
)

// ChangelogName is the changelog beside a configuration file.
const ChangelogName = "CHANGELOG.md"

// Changelog adds an entry above the newest release in a changelog, which need not exist, and keeps all the rest.
func Changelog(path string, entry []byte) (Edit, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		data = []byte("# Changelog\n")
	} else if err != nil {
		return Edit{}, err
	}
	text, added := string(data), string(entry)
	at := 0
	if strings.HasPrefix(text, "\ufeff") {
		at = len("\ufeff")
	}
	start := at
	for line := range strings.Lines(text[start:]) {
		if strings.HasPrefix(line, "## ") && !strings.Contains(strings.ToLower(line), "unreleased") {
			added += "\n"
			break
		}
		at += len(line)
	}
	if above := strings.ReplaceAll(text[start:at], "\r", ""); above != "" {
		newlines := len(above) - len(strings.TrimRight(above, "\n"))
		added = strings.Repeat("\n", max(0, 2-newlines)) + added
	}
	if strings.Contains(text, "\r\n") {
		added = strings.ReplaceAll(added, "\n", "\r\n")
	}
	return Edit{Path: path, Data: []byte(text[:at] + added + text[at:])}, nil
}
