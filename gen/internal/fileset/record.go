package fileset

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// RecordName is the file in each output folder that lists what was generated there.
const RecordName = ".crd2sdk-files"

// ownerPrefix opens the line of a record that names its [Set.Owner].
const ownerPrefix = "# SDK: "

// marked stands in a record for the digest of a file that has [Marker], so that the record rarely changes.
const marked = "marked"

// record maps each generated path to the digests that it may have on disk: two, while a write is under way.
type record map[string][]string

func (r record) add(file File) {
	r[file.Path] = append(r[file.Path], digest(file.Data))
}

// owns reports whether data, found at path, is ours to replace or remove.
func (r record) owns(path string, data []byte) bool {
	return hasMarker(data) || slices.Contains(r[path], digest(data)) || slices.Contains(r[path], digest(withoutCR(data)))
}

func hasMarker(data []byte) bool { return opensWith(data, Marker) }

// opensWith reports whether text is in the first kilobyte of data.
func opensWith(data []byte, text string) bool {
	return bytes.Contains(data[:min(len(data), 1024)], []byte(text))
}

func digest(data []byte) string {
	if hasMarker(data) {
		return marked
	}
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:12])
}

func (r record) union(other record) record {
	both := maps.Clone(r)
	for path, digests := range other {
		both[path] = slices.Compact(slices.Sorted(slices.Values(slices.Concat(both[path], digests))))
	}
	return both
}

func (r record) bytes(owner string) []byte {
	text := []byte("# " + Marker + "\n" + ownerPrefix + owner + "\n")
	for _, path := range slices.Sorted(maps.Keys(r)) {
		for _, digest := range r[path] {
			text = fmt.Appendf(text, "%s %s\n", digest, path)
		}
	}
	return text
}

// readRecord returns the record in dir, which is empty if there is none, and the owner that it names, if any.
func readRecord(dir string) (r record, owner string, err error) {
	r = record{}
	data, err := os.ReadFile(filepath.Join(dir, RecordName))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return r, "", err
	}
	for line := range strings.Lines(string(data)) {
		line = strings.TrimSpace(line)
		if name, names := strings.CutPrefix(line, ownerPrefix); names {
			owner = name
		} else if digest, path, _ := strings.Cut(line, " "); digest != "#" && filepath.IsLocal(filepath.FromSlash(path)) && fs.ValidPath(path) {
			r[path] = append(r[path], digest)
		}
	}
	return r, owner, nil
}

// Recorded returns the files that crd2sdk has generated in dir, if that is an output's folder.
func Recorded(dir string) []string {
	r, _, _ := readRecord(dir) // A record that cannot be read lists nothing.
	if len(r) == 0 {
		return nil
	}
	return slices.AppendSeq([]string{RecordName}, maps.Keys(r))
}
