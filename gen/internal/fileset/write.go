package fileset

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
)

// stagedSuffix ends the name of a file that is written but not yet in place.
const stagedSuffix = ".crd2sdk-tmp"

// Write makes the disk hold the given files, removes those that an earlier run generated and this one does not,
// and leaves unchanged files alone. All new content is on disk before any old file is touched, so an error such
// as a full disk keeps the previous output whole. After a kill, the next run repairs the rest. Runs that
// share a folder take turns.
func Write(sets []Set) (Changes, error) {
	return WriteWithin(sets, func(write func() error) error { return write() })
}

// WriteWithin is [Write] as one step of work, during all of which other runs stay out of the sets' folders.
func WriteWithin(sets []Set, work func(write func() error) error) (changes Changes, err error) {
	unlock, err := lockFolders(sets, true)
	if err != nil {
		return Changes{}, err
	}
	defer unlock()
	err = work(func() (err error) {
		changes, err = write(sets)
		return err
	})
	return changes, err
}

func write(sets []Set) (Changes, error) {
	folders, changes, err := plan(sets)
	if err != nil {
		return changes, err
	}
	for _, f := range folders {
		defer f.removeStaged()
		if err := f.stage(); err != nil {
			return changes, err
		}
	}
	for _, f := range folders {
		if err := f.commit(); err != nil {
			return changes, err
		}
	}
	return changes, nil
}

func (f *folder) stage() error {
	if f.after != nil {
		// Until the end the record covers old and new, so that a later run knows every file of a broken one.
		both := f.before.union(f.after)
		if err := f.writeRecord(both); err != nil {
			return err
		}
		f.before, f.ownerBefore = both, f.owner
	}
	for _, file := range f.writes {
		if err := stage(f.onDisk(file.Path), file.Data); err != nil {
			return err
		}
	}
	return nil
}

func (f *folder) commit() error {
	for _, file := range f.writes {
		if err := os.Rename(f.onDisk(file.Path)+stagedSuffix, f.onDisk(file.Path)); err != nil {
			return err
		}
		f.placed[file.Path] = true
	}
	for _, name := range f.remove {
		if err := os.Remove(f.onDisk(name)); err != nil {
			return err
		}
		f.removeEmptyParents(name)
	}
	if f.after == nil {
		return nil
	}
	return f.writeRecord(f.after)
}

// writeRecord replaces the record on disk, which f.before holds, if it differs.
func (f *folder) writeRecord(r record) error {
	if f.ownerBefore == f.owner && maps.EqualFunc(f.before, r, slices.Equal) {
		return nil
	}
	if err := stage(f.onDisk(RecordName), r.bytes(f.owner)); err != nil {
		return err
	}
	return os.Rename(f.onDisk(RecordName)+stagedSuffix, f.onDisk(RecordName))
}

func stage(name string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	// Never through what is there already, which may be a link.
	const flags = os.O_WRONLY | os.O_CREATE | os.O_EXCL
	file, err := os.OpenFile(name+stagedSuffix, flags, 0o666)
	if errors.Is(err, fs.ErrExist) {
		if left, _ := os.Lstat(name + stagedSuffix); left != nil && !left.IsDir() && os.Remove(name+stagedSuffix) == nil {
			file, err = os.OpenFile(name+stagedSuffix, flags, 0o666)
		}
	}
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Close())
}

// removeStaged clears what this run, or one that was killed, left half-done.
func (f *folder) removeStaged() {
	names := slices.AppendSeq([]string{RecordName}, maps.Keys(f.before))
	for _, file := range f.writes {
		names = append(names, file.Path)
	}
	for _, name := range names {
		if f.placed[name] {
			continue
		}
		if os.Remove(f.onDisk(name)+stagedSuffix) == nil {
			f.removeEmptyParents(name)
		}
	}
}

func (f *folder) removeEmptyParents(name string) {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		// Lstat, because Remove would also unlink a link to a folder that is not empty.
		if info, err := os.Lstat(f.onDisk(dir)); err != nil || !info.IsDir() || os.Remove(f.onDisk(dir)) != nil {
			return
		}
	}
}
