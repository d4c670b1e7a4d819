package main

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"
)

var update = flag.Bool("update", false, "rewrite the outputs in testdata/validate.txtar")

// TestValidate runs each file of the archive that is named like a command line, and compares what that prints.
func TestValidate(t *testing.T) {
	name, _ := filepath.Abs("testdata/validate.txtar")
	archive, err := txtar.ParseFile(name)
	if err != nil {
		t.Fatal(err)
	}
	// As Windows saves them, the files must give the same findings.
	for _, save := range []func([]byte) []byte{
		bytes.Clone,
		func(text []byte) []byte { return bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n")) },
		func(text []byte) []byte { return append([]byte("\ufeff"), text...) },
	} {
		t.Chdir(t.TempDir())
		for i, file := range archive.Files {
			line, isCommand := strings.CutPrefix(file.Name, "$ ")
			if !isCommand {
				if err := os.MkdirAll(filepath.Dir(file.Name), 0o700); err != nil {
					t.Fatal(err)
				} else if err := os.WriteFile(file.Name, save(file.Data), 0o600); err != nil {
					t.Fatal(err)
				}
				continue
			}
			var output bytes.Buffer
			fmt.Fprintln(&output, "exit", run(t.Context(), strings.Fields(line), strings.NewReader(""), &output, &output))
			if *update {
				archive.Files[i].Data = output.Bytes()
			} else if difference := cmp.Diff(string(file.Data), output.String()); difference != "" {
				t.Errorf("%s (-want +got)\n%s", line, difference)
			}
		}
	}
	if *update {
		if err := os.WriteFile(name, txtar.Format(archive), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}
