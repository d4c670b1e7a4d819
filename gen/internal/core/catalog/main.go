// Command catalog lists the object types that the required version of pulumi-kubernetes declares. catalog.txt gets the
// API groups that CRDs and charts borrow from, and kinds.txt all the others.
package main

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"log"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
)

const sdkModule = "github.com/pulumi/pulumi-kubernetes/sdk/v4"

// modules is ordered: of two types that fit equally well, the earlier one is used.
var modules = []string{"core/v1", "meta/v1", "apps/v1", "networking/v1", "autoscaling/v2", "policy/v1", "rbac/v1"}

func main() {
	found, err := exec.Command("go", "list", "-m", "-f", "{{.Version}} {{.Dir}}", sdkModule).Output()
	if err != nil {
		log.Fatal(err)
	}
	version, dir, _ := strings.Cut(strings.TrimSpace(string(found)), " ")
	dir = filepath.Join(dir, "go/kubernetes")
	all, _ := fs.Glob(os.DirFS(dir), "*/v[0-9]*/pulumiTypes.go") // The pattern is valid.
	var others []string
	for _, name := range all {
		// Helm's types are Pulumi's own.
		if module := path.Dir(name); !slices.Contains(modules, module) && path.Dir(module) != "helm" {
			others = append(others, module)
		}
	}
	write("catalog.txt", version, dir, modules)
	write("kinds.txt", version, dir, others)
}

func write(name, version, dir string, modules []string) {
	text := bytes.NewBufferString(version + "\n")
	for _, module := range modules {
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, module, "pulumiTypes.go"), nil, parser.SkipObjectResolution)
		if err != nil {
			log.Fatal(err)
		}
		writeModule(text, module, file, filepath.Join(dir, module))
	}
	if err := os.WriteFile(name, text.Bytes(), 0o666); err != nil {
		log.Fatal(err)
	}
}

// writeModule writes a line for each type: its ID, its name in Kubernetes, its forms, and "wireName:GoName:type" for each field.
func writeModule(text *bytes.Buffer, module string, file *ast.File, dir string) {
	declared := map[string]ast.Expr{}
	for node := range ast.Preorder(file) {
		if spec, ok := node.(*ast.TypeSpec); ok {
			declared[spec.Name.Name] = spec.Type
		}
	}
	for _, name := range slices.Sorted(maps.Keys(declared)) {
		plain, isStruct := declared[name].(*ast.StructType)
		if !isStruct || declared[name+"Args"] == nil || strings.HasSuffix(name, "Patch") || strings.HasSuffix(name, "PatchType") {
			continue
		}
		forms := slices.DeleteFunc([]string{"Ptr", "Array", "Map"}, func(form string) bool {
			return declared[name+form+"Input"] == nil || declared[name+form+"Args"] != nil
		})
		fmt.Fprintf(text, "%s.%s %s [%s]", module, name, kubernetesName(name, dir), strings.Join(forms, ","))
		for _, field := range plain.Fields.List {
			wireName := reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Get("pulumi")
			spelling := spell(module, field.Type)
			if quantities()[module+"."+kubernetesName(name, dir)+"."+wireName] {
				spelling = strings.TrimSuffix(spelling, "string") + "quantity"
			}
			fmt.Fprintf(text, " %s:%s:%s", wireName, field.Names[0].Name, spelling)
		}
		text.WriteByte('\n')
	}
}

// kubernetesName drops the "Type" that Go adds where a resource, which has a file of its own in dir, has the same name.
func kubernetesName(name, dir string) string {
	resource, cut := strings.CutSuffix(name, "Type")
	files, _ := os.ReadDir(dir) // Its types have just been read from there.
	if cut && slices.ContainsFunc(files, func(f fs.DirEntry) bool { return strings.EqualFold(f.Name(), resource+".go") }) {
		return resource
	}
	return name
}

func spell(module string, expr ast.Expr) string {
	switch t := expr.(type) {
	case *ast.StarExpr:
		return "*" + spell(module, t.X)
	case *ast.ArrayType:
		return "[]" + spell(module, t.Elt)
	case *ast.MapType:
		return "map[string]" + spell(module, t.Value)
	case *ast.SelectorExpr:
		return strings.Replace(types.ExprString(t), "v1", "/v1", 1)
	case *ast.Ident:
		if t.IsExported() {
			return module + "." + t.Name
		}
		return strings.NewReplacer("float64", "number", "int", "integer", "bool", "boolean").Replace(t.Name)
	}
	return "any"
}
