package fileset

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/internal/paths"
)

// Changes says how the disk differs from the generated files. Paths include the set's folder.
type Changes struct {
	Changed, Missing, Leftover []string
	Unchanged                  int
}

// Stale reports whether anything differs.
func (c Changes) Stale() bool { return len(c.Changed)+len(c.Missing)+len(c.Leftover) > 0 }

// Compare returns what [Write] would change, and writes nothing.
func Compare(sets []Set) (Changes, error) {
	unlock, err := lockFolders(sets, false)
	if err != nil {
		return Changes{}, err
	}
	defer unlock()
	_, changes, err := plan(sets)
	return changes, err
}

// folder is the work to do in one output folder. Paths are relative to dir.
type folder struct {
	dir    string
	writes []File
	remove []string
	// before is the record on disk and after the one to leave; both are nil when only loose files go here.
	before, after record
	// ownerBefore and owner are the SDKs that those name.
	ownerBefore, owner string
	// links has the answers of linkAbove by folder, and placed the writes that are done.
	links  map[string]string
	placed map[string]bool
}

func plan(sets []Set) ([]*folder, Changes, error) {
	var (
		folders []*folder
		changes Changes
		diags   diag.List
	)
	wanted := checkPaths(sets, &diags)
	if err := diags.Err(); err != nil {
		return nil, changes, err
	}
	for _, set := range sets {
		f := &folder{dir: set.Dir, owner: set.Owner, links: map[string]string{}, placed: map[string]bool{}}
		if !set.Loose {
			var err error
			f.before, f.ownerBefore, err = readRecord(set.Dir)
			// A record comes with a checkout, so an entry may lead anywhere.
			maps.DeleteFunc(f.before, func(name string, _ []string) bool { return f.linkAbove(name) != "" })
			f.after = record{}
			diags.Add(err)
			if f.checkOwner(set, &diags); diags.Err() != nil {
				continue
			}
		}
		for _, file := range set.Files {
			f.compare(file, &changes, &diags)
		}
		for _, path := range slices.Sorted(maps.Keys(f.before)) {
			if wanted[paths.Abs(f.onDisk(path))] {
				continue
			}
			if data, err := os.ReadFile(f.onDisk(path)); err == nil && f.before.owns(path, data) {
				f.remove = append(f.remove, path)
				changes.Leftover = append(changes.Leftover, f.onDisk(path))
			}
		}
		folders = append(folders, f)
	}
	return folders, changes, diags.Err()
}

func (f *folder) onDisk(path string) string { return filepath.Join(f.dir, filepath.FromSlash(path)) }

// linkAbove returns the link among the folders that lead from f.dir to a file, if there is one.
func (f *folder) linkAbove(name string) string {
	dir := filepath.Dir(filepath.FromSlash(name))
	if dir == "." {
		return ""
	}
	link, known := f.links[dir]
	if !known {
		if link = f.linkAbove(dir); link == "" {
			// A junction on Windows is irregular.
			if info, err := os.Lstat(f.onDisk(dir)); err == nil && info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0 {
				link = dir
			}
		}
		f.links[dir] = link
	}
	return link
}

func (f *folder) compare(file File, changes *Changes, diags *diag.List) {
	path := f.onDisk(file.Path)
	if link := f.linkAbove(file.Path); link != "" {
		diags.Errorf(diag.Pos{File: f.onDisk(link)}, "this is a link, and crd2sdk will not write through it; remove it, or choose another output")
		return
	}
	if f.after != nil && !file.Seed {
		f.after.add(file)
	}
	existing, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		changes.Missing = append(changes.Missing, path)
		f.writes = append(f.writes, file)
	case err != nil:
		diags.Add(err)
	case !file.Seed && f.before[file.Path] == nil && hasMarker(existing) && f.isAnothers(file, existing):
		diags.Errorf(diag.Pos{File: path}, "this file belongs to another SDK, and crd2sdk will not overwrite it; give each SDK a place of its own")
	case file.Seed || bytes.Equal(existing, file.Data) || bytes.Equal(withoutCR(existing), file.Data):
		changes.Unchanged++
	case f.before.owns(file.Path, existing):
		changes.Changed = append(changes.Changed, path)
		f.writes = append(f.writes, file)
	default:
		diags.Errorf(diag.Pos{File: path}, "crd2sdk did not generate this file and will not overwrite it; move it, or choose another output")
	}
}

// withoutCR undoes what git does to text files on Windows.
func withoutCR(data []byte) []byte { return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")) }

// checkPaths refuses paths that leave their folder or are used twice, and returns them all.
func checkPaths(sets []Set, diags *diag.List) map[string]bool {
	wanted, folded, recorded := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, set := range sets {
		dir := paths.Abs(set.Dir)
		if !set.Loose && recorded[dir] {
			diags.Errorf(diag.Pos{File: set.Dir}, "two outputs would write to this folder; give each a folder of its own")
		}
		recorded[dir] = recorded[dir] || !set.Loose
		for _, file := range set.Files {
			path := filepath.Join(dir, filepath.FromSlash(file.Path))
			switch {
			case !filepath.IsLocal(filepath.FromSlash(file.Path)):
				diags.Add(fmt.Errorf("refusing to write %q, which is outside %s", file.Path, set.Dir))
			case folded[strings.ToLower(path)]:
				diags.Errorf(diag.Pos{File: filepath.Join(set.Dir, file.Path)}, "two outputs would write this file; give each a folder of its own")
			}
			wanted[path], folded[strings.ToLower(path)] = true, true
		}
	}
	return wanted
}
