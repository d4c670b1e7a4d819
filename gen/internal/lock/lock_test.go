package lock

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crd2sdk/crd2sdk/gen/internal/fileset"
	"github.com/crd2sdk/crd2sdk/gen/internal/names"
)

func TestRoundTrip(t *testing.T) {
	want := &Lock{
		Format: Format, Generator: "v1.0.0", File: filepath.Join(t.TempDir(), "crd2sdk.lock"),
		Chart:  Chart{Source: "https://example.com/a", Version: "1.10", Digest: "sha256:1"},
		Inputs: []Input{{Source: "-", Digest: "sha256:2"}},
		Names:  names.Ledger{Packages: map[string]string{"on.example.com": "on"}, Known: map[string]string{"a": "123456"}},
	}
	set, err := want.Set()
	if err != nil {
		t.Fatal(err)
	}
	if _, err := fileset.Write([]fileset.Set{set}); err != nil {
		t.Fatal(err)
	}
	got, err := Read(want.File)
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestReadRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"format: 2\ngenerator: v9.0.0\nchart: [new]\n":              ":1: the lock has format 2, and this crd2sdk reads up to format 1; upgrade crd2sdk (the lock is from version v9.0.0)",
		"format: 1\n<<<<<<< HEAD\na: 1\n=======\na: 2\n>>>>>>> b\n": ":2: a merge conflict",
		"":                      ":1: not a crd2sdk lock",
		"format: 1\nchart: [\n": "invalid YAML",
		"format: 1\nchart: 3\n": "damaged",
	} {
		file := filepath.Join(t.TempDir(), "crd2sdk.lock")
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Read(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
