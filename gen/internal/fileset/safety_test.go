package fileset

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func TestRunsAtOnceLeaveOneWholeOutput(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "sdk")
	versions := make([]tree, 6)
	var runs sync.WaitGroup
	for i := range versions {
		versions[i] = tree{"which": fmt.Sprint(i)}
		for n := range 20 {
			versions[i][fmt.Sprintf("d%d/%d.json", (i+n)%7, n)] = fmt.Sprint(i)
		}
		runs.Go(func() {
			sets := versions[i].set(dir)
			sets[0].Owner = "demo"
			if _, err := Write(sets); err != nil {
				t.Error(err)
			}
		})
	}
	runs.Wait()
	which, err := os.ReadFile(filepath.Join(dir, "which"))
	check(t, err)
	versions[which[0]-'0'].expect(t, dir)
}

func TestARefusedRunLeavesNoFolder(t *testing.T) {
	top := t.TempDir()
	if _, err := Write(tree{"../a.go": header}.set(filepath.Join(top, "new", "sdk"))); err == nil {
		t.Fatal("no error")
	}
	if left, _ := os.ReadDir(top); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

func TestNothingIsTouchedThroughALink(t *testing.T) {
	dir, outside := t.TempDir(), t.TempDir()
	theirs := tree{"a.go": header, "sub/b.go": header, "a.go" + stagedSuffix: "theirs"}
	theirs.put(t, outside)
	check(t, os.Symlink(outside, filepath.Join(dir, "out")))
	check(t, os.Symlink(".", filepath.Join(dir, "self")))
	check(t, os.Symlink(filepath.Join(outside, "a.go"), filepath.Join(dir, "own.go"+stagedSuffix)))
	entries := record{"out/a.go": {marked}, "out/sub/b.go": {marked}, "out/../x/../out/a.go": {marked}, "self/own.go": {marked}, "own.go": {marked}}
	tree{RecordName: string(entries.bytes("demo")), "own.go": header}.put(t, dir)

	sets := tree{"own.go": header + "new"}.set(dir)
	sets[0].Owner = "demo"
	changes, err := Write(sets)
	if own, _ := os.ReadFile(filepath.Join(dir, "own.go")); err != nil || len(changes.Leftover) > 0 || string(own) != header+"new" {
		t.Errorf("got %+v, %v and %q", changes, err, own)
	}

	sets[0].Files = append(sets[0].Files, File{Path: "out/sub/b.go", Data: []byte(header + "new")})
	if _, err := Write(sets); err == nil || !strings.Contains(err.Error(), "out: this is a link") {
		t.Errorf("got %v", err)
	}
	theirs.expect(t, outside)
}
