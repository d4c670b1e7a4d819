package release

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestChangelogKeepsWhatIsThere(t *testing.T) {
	const entry = "## 2.0.0\n\ntoday\n\nnew\n"
	for before, want := range map[string]string{
		"":                          entry,
		"# Log":                     "# Log\n\n" + entry,
		"\ufeff## 1.0.0\n":          "\ufeff" + entry + "\n## 1.0.0\n",
		"# Log\r\n\r\n## 1.0.0\r\n": "# Log\r\n\r\n## 2.0.0\r\n\r\ntoday\r\n\r\nnew\r\n\r\n## 1.0.0\r\n",
		"# Log\n\n## [Unreleased]\n- mine\n\n## 1.0.0\n": "# Log\n\n## [Unreleased]\n- mine\n\n" + entry + "\n## 1.0.0\n",
		// UTF-16, as Windows PowerShell saves it.
		"\xff\xfe#\x00 \x00L\x00\n\x00": "# L\n\n" + entry,
		// The release has an entry already: from a run that was killed, or by hand.
		"## 2.0.0\n\nyesterday\n\nnew\n":    "## 2.0.0\n\nyesterday\n\nnew\n",
		"## 2.0.0\nmine\n\n## 1.0.0\nnew\n": "## 2.0.0\nmine\n\ntoday\n\nnew\n\n## 1.0.0\nnew\n",
	} {
		path := filepath.Join(t.TempDir(), "CHANGELOG.md")
		if err := os.WriteFile(path, []byte(before), 0o600); err != nil {
			t.Fatal(err)
		}
		if edit, err := Changelog(path, Entry{Version: "2.0.0", Intro: "today", Report: "new"}); err != nil || string(edit.Data) != want {
			t.Errorf("%q: got %q, %v; want %q", before, edit.Data, err, want)
		}
	}
}

func TestWorkflowPinsTheGeneratorAndKeepsAPathText(t *testing.T) {
	for generator, want := range map[string]string{
		"v1.2.3": "v1.2.3", "(devel)": "HEAD", "v0.0.0-20260101000000-0123456789ab": "0123456789ab", "v0.0.0-20260101000000-0123456789ab+dirty": "HEAD",
	} {
		text, err := Workflow{Name: "a", Generator: generator, Config: "it's ${{ secrets.A }}\n.yaml"}.Text()
		wanted := `  CONFIG: "${{ 'it''s ${{ secrets.A }}\n.yaml' }}"` + "\n  CRD2SDK_REVISION: \"" + want + "\"\n"
		if err != nil || !strings.Contains(string(text), wanted) {
			t.Errorf("%s: %v; the workflow lacks %s", generator, err, wanted)
		}
	}
}

func TestWorkflowBuildsAllBeforeItPublishesAny(t *testing.T) {
	text, err := Workflow{Name: "a"}.Text()
	_, rest, publishes := strings.Cut(string(text), "name: Publish to")
	if err != nil || !publishes || strings.Contains(rest, "pip wheel") || strings.Contains(rest, "go build") {
		t.Errorf("%v; a build that fails would leave half a release:\n%s", err, rest)
	}
}

func TestModulePath(t *testing.T) {
	for _, test := range [][3]string{
		{"example.com/a", "1.9.0", "example.com/a"},
		{"example.com/a", "2.0.0", "example.com/a/v2"},
		{"example.com/a/v2", "3.0.0", "example.com/a/v3"},
		{"gopkg.in/a.v1", "2.0.0", "gopkg.in/a.v2"},
		{"", "2.0.0", ""},
	} {
		if got := ModulePath(test[0], test[1]); got != test[2] {
			t.Errorf("%v: got %q", test, got)
		}
	}
}

func TestApplyIsAllOrNothingAndKeepsLinksAndModes(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "target"), filepath.Join(dir, "link")
	if err := errors.Join(os.WriteFile(target, []byte("old"), 0o600), os.Symlink(target, link)); err != nil {
		t.Fatal(err)
	}
	edits := []Edit{{Path: link, Data: []byte("new")}, {Path: filepath.Join(dir, "added")}}
	for _, step := range []struct {
		outcome error
		text    string
		files   int
	}{{errors.New("disk full"), "old", 2}, {nil, "new", 3}} {
		if err := Apply(edits, func() error { return step.outcome }); !errors.Is(err, step.outcome) {
			t.Fatal(err)
		}
		text, _ := os.ReadFile(target)
		files, _ := os.ReadDir(dir)
		info, _ := os.Stat(target)
		if string(text) != step.text || len(files) != step.files || info.Mode().Perm() != 0o600 {
			t.Errorf("after %v: %q, %v, %v", step.outcome, text, files, info.Mode())
		}
	}
}
