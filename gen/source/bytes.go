package source

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/yamldoc"
)

var errTooLarge = fmt.Errorf("larger than the limit of %d MiB", yamldoc.MaxBytes>>20)

// readAll reads up to the size limit. size is what the input says of itself, if anything.
func readAll(r io.Reader, size int64) ([]byte, error) {
	if size > yamldoc.MaxBytes {
		return nil, errTooLarge
	}
	buffer := bytes.NewBuffer(make([]byte, 0, max(size, 0)+bytes.MinRead))
	if _, err := buffer.ReadFrom(io.LimitReader(r, yamldoc.MaxBytes+1)); err != nil {
		return nil, err
	}
	if buffer.Len() > yamldoc.MaxBytes {
		return nil, errTooLarge
	}
	return buffer.Bytes(), nil
}

func readFile(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, problem(name, err)
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return nil, problem(name, err)
	}
	data, err := readAll(file, info.Size())
	if err != nil {
		return nil, problem(name, err)
	}
	return data, nil
}

func digest(data []byte) string {
	return fmt.Sprintf("sha256:%x", sha256.Sum256(data))
}

// treeDigest identifies files by name and content. It ignores line endings, which git changes at checkout.
func treeDigest(files []yamldoc.File) string {
	var listing bytes.Buffer
	for _, file := range slices.SortedFunc(slices.Values(files), func(a, b yamldoc.File) int { return strings.Compare(a.Name, b.Name) }) {
		fmt.Fprintf(&listing, "%s %q\n", digest(bytes.ReplaceAll(file.Data, []byte("\r\n"), []byte("\n"))), file.Name)
	}
	return digest(listing.Bytes())
}
