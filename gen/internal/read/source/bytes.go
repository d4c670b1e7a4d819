package source

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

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

func readFile(name string) ([]byte, error) {
	data, err := yamldoc.ReadFile(name)
	if err != nil {
		return nil, problem(name, err)
	}
	return data, nil
}
