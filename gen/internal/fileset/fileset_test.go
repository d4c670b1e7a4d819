package fileset

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

const header = "// " + Marker + "\n"

type tree map[string]string

func (files tree) set(dir string) []Set {
	set := Set{Dir: dir}
	for path, text := range files {
		set.Files = append(set.Files, File{Path: path, Data: []byte(text), Seed: path == "go.mod"})
	}
	return []Set{set}
}

func (files tree) put(t *testing.T, dir string) {
	t.Helper()
	for path, text := range files {
		check(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, path)), 0o777))
		check(t, os.WriteFile(filepath.Join(dir, path), []byte(text), 0o666))
	}
}

func (files tree) write(t *testing.T, dir string) Changes {
	t.Helper()
	changes, err := Write(files.set(dir))
	check(t, err)
	return changes
}

func (files tree) expect(t *testing.T, dir string) {
	t.Helper()
	got := tree{}
	check(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || path == RecordName {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, path))
		got[path] = string(data)
		return err
	}))
	if difference := cmp.Diff(files, got); difference != "" {
		t.Errorf("(-want +got)\n%s", difference)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestWriteRemovesOnlyWhatItGenerated(t *testing.T) {
	dir := t.TempDir()
	tree{"a.go": header + "1", "old/b.go": header, "old.json": "{}", "edited.json": "{}", "taken.go": header, "go.mod": "seed"}.write(t, dir)
	users := tree{"mine.go": "package mine", "edited.json": `{"mine": 1}`, "taken.go": "package mine", "go.mod": "tidied"}
	users.put(t, dir)

	changes := tree{"a.go": header + "2", "go.mod": "seed"}.write(t, dir)
	users["a.go"] = header + "2"
	users.expect(t, dir)
	if len(changes.Changed) != 1 || len(changes.Leftover) != 2 {
		t.Errorf("changes = %+v", changes)
	}
	if _, err := os.Stat(filepath.Join(dir, "old")); err == nil {
		t.Error("an emptied folder is still there")
	}
}

func TestWriteRefusesBeforeItWrites(t *testing.T) {
	for want, files := range map[string]tree{
		"will not overwrite": {"new.go": header, "mine.go": header},
		"outside":            {"new.go": header, "../escape.go": header},
		"two outputs":        {"new.go": header, "NEW.go": header},
	} {
		dir := t.TempDir()
		users := tree{"mine.go": "package mine"}
		users.put(t, dir)
		if _, err := Write(files.set(dir)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want %q", err, want)
		}
		users.expect(t, dir)
	}
}

func TestUnchangedFilesAreNotRewritten(t *testing.T) {
	dir := t.TempDir()
	files := tree{"a.go": header, "b.json": "{}\n"}
	files.write(t, dir)
	tree{"b.json": "{}\r\n"}.put(t, dir)
	past := time.Now().Add(-time.Hour)
	names := []string{"a.go", "b.json", RecordName}
	for _, name := range names {
		check(t, os.Chtimes(filepath.Join(dir, name), past, past))
	}
	if changes := files.write(t, dir); changes.Stale() {
		t.Errorf("changes = %+v", changes)
	}
	for _, name := range names {
		if info, err := os.Stat(filepath.Join(dir, name)); err != nil || info.ModTime().After(past.Add(time.Minute)) {
			t.Errorf("%s was rewritten: %v", name, err)
		}
	}
}

func TestAFailedWriteKeepsThePreviousOutput(t *testing.T) {
	dir := t.TempDir()
	before := tree{"a.go": header + "1", "b.go": header + "1", "c.go": header}
	before.write(t, dir)
	// A folder in the way fails the write of one file, as a full disk would.
	check(t, os.Mkdir(filepath.Join(dir, "b.go"+stagedSuffix), 0o777))
	if _, err := Write(tree{"a.go": header + "2", "b.go": header + "2"}.set(dir)); err == nil {
		t.Fatal("no error")
	}
	before.expect(t, dir)
}

func TestTheNextRunRepairsAKilledOne(t *testing.T) {
	dir := t.TempDir()
	tree{"a.json": "1", "b.json": "1", "gone.json": "1"}.write(t, dir)
	folders, _, err := plan(tree{"a.json": "2", "b.json": "2", "brief/c.json": "2"}.set(dir))
	check(t, err)
	check(t, folders[0].stage())
	check(t, os.Rename(filepath.Join(dir, "a.json"+stagedSuffix), filepath.Join(dir, "a.json")))

	after := tree{"a.json": "3", "b.json": "3"}
	after.write(t, dir)
	after.expect(t, dir)
}
