package gen_test

import (
	"bytes"
	"flag"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/gen/diag"
)

var update = flag.Bool("update", false, "rewrite the want/ files of the golden cases")

// TestGolden runs each archive in testdata/golden. Its CRDs are in "in", unless it has a crd2sdk.yaml of its own.
// A file under "want" is a generated file, or one of: errors, warnings, outline (of the Go API), and main.go
// (manifests.yaml, converted). The chart values in mine.yaml are converted to main.go, index.ts and main.tf.
func TestGolden(t *testing.T) {
	archives, _ := filepath.Glob("testdata/golden/*.txtar")
	if len(archives) == 0 {
		t.Fatal("no cases")
	}
	for _, name := range archives {
		name, _ := filepath.Abs(name)
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			archive, err := txtar.ParseFile(name)
			check(t, err)
			got := runGolden(t, archive)
			for i, file := range archive.Files {
				key, isWanted := strings.CutPrefix(file.Name, "want/")
				if !isWanted {
					continue
				}
				if *update {
					archive.Files[i].Data = []byte(got[key])
				} else if difference := cmp.Diff(string(file.Data), got[key]); difference != "" || got[key] == "" {
					t.Errorf("%s (-want +got)\n%s", key, difference)
				}
				delete(got, key)
			}
			if got["errors"] != "" || got["warnings"] != "" {
				t.Error(got["errors"], got["warnings"])
			}
			if *update {
				check(t, os.WriteFile(name, txtar.Format(archive), 0o666))
			}
		})
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func runGolden(t *testing.T, archive *txtar.Archive) map[string]string {
	t.Chdir(t.TempDir())
	files, err := txtar.FS(archive)
	check(t, err)
	check(t, os.CopyFS(".", files))
	cfg := &config.Config{Name: "sample", CRDs: []string{"in"}, Go: config.Go{Out: "out", Module: "example.com/sample"}}
	if _, err := os.Stat(config.FileName); err == nil {
		cfg, err = config.Load(config.FileName)
		check(t, err)
	}
	if _, err := os.Stat("manifests.yaml"); err == nil {
		converted, err := gen.Convert(t.Context(), cfg, gen.Options{}, "go", []string{"manifests.yaml"})
		if err != nil {
			return map[string]string{"errors": err.Error() + "\n"}
		}
		return map[string]string{"main.go": string(converted.Source)}
	}
	if _, err := os.Stat("mine.yaml"); err == nil {
		got := map[string]string{}
		for name, language := range map[string]string{"main.go": "go", "index.ts": "typescript", "main.tf": "hcl"} {
			converted, err := gen.ConvertValues(t.Context(), cfg, gen.Options{}, language, "mine.yaml")
			check(t, err)
			got[name] = string(converted.Source)
		}
		return got
	}
	result, err := gen.Generate(t.Context(), cfg, gen.Options{})
	if err != nil {
		if _, statErr := os.Stat("out"); statErr == nil {
			t.Error("a run that failed wrote output")
		}
		return map[string]string{"errors": filepath.ToSlash(err.Error()) + "\n"}
	}
	got := map[string]string{}
	if len(result.Warnings) > 0 {
		got["warnings"] = diag.Errors(result.Warnings).Error() + "\n"
	}
	check(t, fs.WalkDir(os.DirFS("out"), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join("out", name))
		if got[name] = string(data); strings.HasSuffix(name, ".go") {
			if formatted, err := format.Source(data); err != nil || !bytes.Equal(formatted, data) {
				t.Errorf("%s is not as gofmt leaves it: %v", name, err)
			}
			if !strings.HasPrefix(name, "internal/") {
				checkComments(t, name, data)
			}
			if !strings.HasPrefix(name, "internal/") && !strings.HasPrefix(name, "readiness/") && name != "crds.go" {
				got["outline"] += outline(t, name, data)
			}
		}
		return err
	}))
	return got
}

// checkComments looks at a file as pkg.go.dev does, where every exported type and function should say what it is.
func checkComments(t *testing.T, name string, source []byte) {
	file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ParseComments)
	check(t, err)
	for _, declaration := range file.Decls {
		switch d := declaration.(type) {
		case *ast.FuncDecl:
			if d.Recv == nil && d.Name.IsExported() && d.Doc == nil {
				t.Errorf("%s: %s has no comment", name, d.Name)
			}
		case *ast.GenDecl:
			if d.Tok != token.IMPORT && d.Doc == nil {
				t.Errorf("%s: no comment above %.60s", name, source[d.Pos()-1:])
			}
		}
	}
}

// outline lists what a user builds values with: Args types and their aliases, and Ref methods.
func outline(t *testing.T, name string, source []byte) string {
	file, err := parser.ParseFile(token.NewFileSet(), name, source, 0)
	check(t, err)
	var text strings.Builder
	for node := range ast.Preorder(file) {
		if method, ok := node.(*ast.FuncDecl); ok && strings.HasPrefix(method.Name.Name, "Ref") {
			fmt.Fprintf(&text, "  (%s).%s() %s\n", types.ExprString(method.Recv.List[0].Type), method.Name, types.ExprString(method.Type.Results.List[0].Type))
		}
		spec, ok := node.(*ast.TypeSpec)
		if !ok || !strings.HasSuffix(spec.Name.Name, "Args") {
			continue
		}
		if spec.Assign.IsValid() {
			fmt.Fprintf(&text, "  %s = %s\n", spec.Name, types.ExprString(spec.Type))
			continue
		}
		fmt.Fprintf(&text, "  %s\n", spec.Name)
		for _, field := range spec.Type.(*ast.StructType).Fields.List {
			if field.Tag != nil && !strings.Contains(" ApiVersion Kind Metadata ", " "+field.Names[0].Name+" ") {
				fmt.Fprintf(&text, "    %s %s %s\n", field.Names[0], types.ExprString(field.Type), field.Tag.Value)
			}
		}
	}
	if text.Len() == 0 {
		return ""
	}
	return name + "\n" + text.String()
}
