package golang_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/pkg/v3/codegen/cgstrings"
	gogen "github.com/pulumi/pulumi/pkg/v3/codegen/go"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
	"golang.org/x/tools/go/packages"

	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
	"github.com/crd2sdk/crd2sdk/tests/internal/stock"
)

// TestGoAPI checks that each name which Pulumi's generator exports for a type or a resource, with its fields and
// methods, is in our SDK. It does so for our schema, and for one with a type for each path. The differences are:
//
//   - An alias has its target's methods, so ToIssuerSpecOutput stands for ToClusterIssuerSpecOutput.
//   - An enum is constants of pulumi.String or pulumi.Int, with no type or Output family, so that a plain string fits.
//   - A field that the configuration renames has its new name.
//   - Core types are those of pulumi-kubernetes, not copies.
//   - A Patch is an alias of its kind, and has that one's family: TreeOutput stands for TreePatchOutput.
//   - The inputs that tune readiness are options, in the package readiness.
//   - There is no Provider and no resource module: the Kubernetes SDK has registered those.
func TestGoAPI(t *testing.T) {
	for _, name := range []string{"orchard", "cert-manager"} {
		t.Run(name, func(t *testing.T) {
			pkg, ourSchema, err := stock.Schema(t.Context(), *rig.Config(t, "crds/"+name), t.TempDir())
			check(t, err)
			unshared, err := stock.PerPath(pkg, "example.com")
			check(t, err)
			root := "github.com/crd2sdk/crd2sdk/out/" + name + "/go"
			loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes}, root+"/...")
			check(t, err)
			if packages.PrintErrors(loaded) > 0 || len(loaded) == 0 {
				t.Fatal("the SDK does not compile; run make generate")
			}
			ours := map[string]*types.Scope{}
			for _, p := range loaded {
				ours[strings.TrimPrefix(p.PkgPath, root+"/")] = p.Types.Scope()
			}
			ours["values"] = ours[root]

			shared := compare(t, pkg, ourSchema, ours)
			if perPath := compare(t, pkg, unshared, ours); shared < 100 || perPath < 100 {
				t.Errorf("only %d and %d names were compared", shared, perPath)
			} else {
				t.Logf("compared %d names of our schema, and %d of the one with a type for each path", shared, perPath)
			}
		})
	}
}

// compare takes our packages by folder, and returns how many names it looked up.
func compare(t *testing.T, pkg *model.Package, bound *schema.Package, ours map[string]*types.Scope) (compared int) {
	t.Helper()
	files, err := gogen.GeneratePackage("stock", bound, nil)
	check(t, err)
	for name, source := range files {
		_, folder, _ := strings.Cut(path.Dir(name), "/")
		scope := ours[folder]
		if scope == nil && slices.ContainsFunc(pkg.Modules, func(m *model.Module) bool { return m.Path == folder }) {
			t.Errorf("we have no package %s", folder)
		}
		if scope == nil || path.Ext(name) != ".go" {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.SkipObjectResolution)
		check(t, err)
		for _, e := range exports(file, path.Base(name) == "pulumiEnums.go") {
			if compared++; !has(scope, e) && !isRenamed(pkg, e) && !has(scope, e.ofTheKind()) && !isOption(ours["readiness"], e) {
				t.Errorf("%s: we lack %s %s", folder, e.name, e.member)
			}
		}
	}
	return compared
}

func isRenamed(pkg *model.Package, e export) bool {
	renamed := func(p model.Path) bool {
		return e.member == cgstrings.UppercaseFirst(p.Field.Name) && e.member != p.Field.GoName
	}
	return slices.ContainsFunc(pkg.Root.Paths, renamed)
}

// export is a name of a package, or a field or method of it.
type export struct{ name, member string }

// ofTheKind returns what stands for a member of a Patch's family. The Patch, its arguments and its constructor stay.
func (e export) ofTheKind() export {
	if !patchFamily.MatchString(e.name) {
		return e
	}
	return export{strings.Replace(e.name, "Patch", "", 1), strings.Replace(e.member, "Patch", "", 1)}
}

var patchFamily = regexp.MustCompile(`Patch(Array|Map|Input|Output)+$`)

func isOption(readiness *types.Scope, e export) bool {
	return strings.HasSuffix(e.name, "Args") && slices.Contains([]string{"BeforeInstall", "Deadline", "WaitFor", "WaitForField"}, e.member) &&
		readiness.Lookup(e.member) != nil
}

func exports(file *ast.File, constantsOnly bool) (found []export) {
	add := func(name string, members ...*ast.Ident) {
		for _, member := range members {
			if token.IsExported(name) && !constantsOnly && member.IsExported() {
				found = append(found, export{name, member.Name})
			}
		}
	}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.ValueSpec:
			if node.Names[0].IsExported() {
				found = append(found, export{name: node.Names[0].Name})
			}
		case *ast.FuncDecl:
			if node.Recv != nil {
				add(strings.TrimPrefix(types.ExprString(node.Recv.List[0].Type), "*"), node.Name)
			} else if node.Name.IsExported() && !constantsOnly {
				found = append(found, export{name: node.Name.Name})
			}
			return false
		case *ast.TypeSpec:
			if node.Name.IsExported() && !constantsOnly {
				found = append(found, export{name: node.Name.Name})
			}
			for member := range ast.Preorder(node.Type) {
				if field, ok := member.(*ast.Field); ok {
					add(node.Name.Name, field.Names...)
				}
			}
			return false
		}
		return true
	})
	return found
}

func has(scope *types.Scope, e export) bool {
	object := scope.Lookup(e.name)
	if object == nil || e.member == "" {
		return object != nil
	}
	member := e.member
	if target, ok := types.Unalias(object.Type()).(*types.Named); ok && target.Obj() != object && strings.HasPrefix(member, "To") {
		member = strings.Replace(member, base(e.name), base(target.Obj().Name()), 1)
	}
	found, _, _ := types.LookupFieldOrMethod(object.Type(), true, nil, member)
	return found != nil
}

// base strips the name of a member of a type's family down to the type's own.
func base(name string) string {
	for _, suffix := range []string{"Args", "Input", "Output", "Ptr", "Map", "Array"} {
		name = strings.TrimSuffix(name, suffix)
	}
	return name
}
