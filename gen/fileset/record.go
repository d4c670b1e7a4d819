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

	"github.com/crd2sdk/crd2sdk/gen/diag"
)

// RecordName is the file in each output folder that lists what was generated there.
const RecordName = ".crd2sdk-files"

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

func hasMarker(data []byte) bool { return bytes.Contains(data[:min(len(data), 1024)], []byte(Marker)) }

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

func (r record) bytes() []byte {
	text := []byte("# " + Marker + "\n")
	for _, path := range slices.Sorted(maps.Keys(r)) {
		for _, digest := range r[path] {
			text = fmt.Appendf(text, "%s %s\n", digest, path)
		}
	}
	return text
}

func readRecord(dir string, diags *diag.List) record {
	r := record{}
	name := filepath.Join(dir, RecordName)
	data, err := os.ReadFile(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		diags.Add(err)
	}
	for line := range strings.Lines(string(data)) {
		digest, path, _ := strings.Cut(strings.TrimSpace(line), " ")
		if digest != "#" && filepath.IsLocal(filepath.FromSlash(path)) {
			r[path] = append(r[path], digest)
		}
	}
	return r
}
