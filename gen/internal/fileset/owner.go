package fileset

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/internal/paths"
)

// checkOwner refuses a folder that holds another SDK, whose files would all count as leftovers.
func (f *folder) checkOwner(set Set, diags *diag.List) {
	if len(f.before) == 0 || f.ownerBefore == set.Owner || f.ownerBefore == "" && f.hasReadmeOf(set) {
		return
	}
	diags.Errorf(diag.Pos{File: set.Dir}, "this folder holds %s, which writing %s here would delete; give each SDK a folder of its own. "+
		"If it is the same SDK under a new name, make %q the second line of %s", describeOwner(f.ownerBefore), set.Owner, ownerPrefix+set.Owner, f.onDisk(RecordName))
}

func describeOwner(owner string) string {
	if owner == "" {
		return "another SDK"
	}
	return "the SDK " + owner
}

// hasReadmeOf decides for a record that names no owner: a README's title names the SDK and its language.
func (f *folder) hasReadmeOf(set Set) bool {
	const readme = "README.md"
	title := func(data []byte) string {
		_, rest, _ := strings.Cut(string(withoutCR(data)), "\n# ")
		line, _, _ := strings.Cut(rest, "\n")
		return line
	}
	existing, err := os.ReadFile(f.onDisk(readme))
	return err == nil && slices.ContainsFunc(set.Files, func(file File) bool { return file.Path == readme && title(file.Data) == title(existing) })
}

// isAnothers reports whether a generated file that this folder's record lacks belongs to another SDK: one whose
// folder lies inside this one, or around it.
func (f *folder) isAnothers(file File, existing []byte) bool {
	if !opensWith(existing, file.Signature) {
		return true
	}
	path := paths.Abs(f.onDisk(file.Path))
	for dir := filepath.Dir(path); ; dir = filepath.Dir(dir) {
		if slices.Contains(Recorded(dir), paths.Relative(dir, path)) {
			return true
		} else if dir == filepath.Dir(dir) {
			return false
		}
	}
}
