package names

import (
	"cmp"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

const typeScriptKeywords = ` arguments await break case catch class const continue debugger default delete do else enum eval export
 exports extends false finally for function globalThis if implements import in instanceof interface let module new null package
 private protected public require return static super switch this throw true try typeof undefined var void while with yield `

// TypeScriptIdentifier returns a word of letters and digits as a name that a module can declare.
func TypeScriptIdentifier(word string) string {
	if word[0] <= '9' {
		return "_" + word
	}
	for keyword := range strings.FieldsSeq(typeScriptKeywords) {
		if word == keyword {
			return word + "_"
		}
	}
	return word
}

// nameForTypeScript names what TypeScript does not take from Go as it is. The members of enums have these names in
// the Pulumi schema too.
func (s *scope) nameForTypeScript() {
	s.module.TypeScript = s.typeScriptModule(s.module)
	if s.module.Role == model.RootModule && s.pkg.Refs != nil {
		s.pkg.Refs.TypeScript = s.typeScriptModule(s.pkg.Refs)
	}
	for _, r := range s.module.Resources {
		inUse := []string{"apiVersion", "kind", "metadata", "id", "urn", "getProvider", "constructor"}
		for i, ref := range r.References {
			r.References[i].TypeScriptMethod = "ref" + strings.TrimPrefix(ref.Method, "Ref")
			inUse = append(inUse, r.References[i].TypeScriptMethod)
		}
		r.TypeScriptMembers = slices.DeleteFunc(slices.Clone(r.Outputs), func(f *model.Field) bool {
			return slices.Contains(inUse, f.Name) || strings.HasPrefix(f.Name, "__")
		})
	}
	for _, at := range s.module.Paths {
		if len(at.Field.Type.Leaf().Constants) > 0 {
			s.nameMembers(at)
		}
	}
}

func (n *namer) typeScriptModule(m *model.Module) model.TypeScriptModule {
	// A namespace is one word that no keyword or import can have, whatever the group is called.
	namespace := cmp.Or(strings.ReplaceAll(m.Path, "/", "_"), "values")
	if namespace[0] <= '9' {
		namespace = "x_" + namespace
	}
	if m.Role != model.VersionModule {
		return model.TypeScriptModule{Namespace: namespace}
	}
	folder := path.Dir(m.Path)
	return model.TypeScriptModule{
		Group: TypeScriptIdentifier(folder), Version: TypeScriptIdentifier(m.Name), Namespace: namespace,
		AtRoot: folder == n.pkg.Root.Name && !n.hasGroupNamedLikeAVersion(),
	}
}

// hasGroupNamedLikeAVersion reports whether versions at the root could hide a group there.
func (n *namer) hasGroupNamedLikeAVersion() bool {
	return slices.ContainsFunc(n.pkg.Modules, func(version *model.Module) bool {
		return slices.ContainsFunc(n.pkg.Modules, func(m *model.Module) bool { return path.Dir(m.Path) == version.Name })
	})
}

// nameMembers gives each member of an enum what its Go constant adds to the type's name.
func (s *scope) nameMembers(at model.Path) {
	t := at.Field.Type.Leaf()
	t.Members = make([]string, len(t.Enum))
	claims := make([]claim, len(t.Enum))
	for i, member := range t.Enum {
		wanted := strings.TrimLeft(strings.TrimPrefix(t.Constants[i], t.Name), "_")
		if wanted == "" || wanted[0] <= '9' {
			wanted = "Value" + wanted
		}
		key := constantKey(at, member)
		claims[i] = claim{key: key, wanted: wanted, early: s.memory.knows(s.id, key), name: &t.Members[i],
			next: func(name string) string { return name + strconv.Itoa(i+1) }}
	}
	namespace{
		memory: s.memory, id: "typescript " + s.id,
		isLegal: func(name string) bool { return token.IsIdentifier("X"+name) && name[0] > '9' },
		// Python spells members in capitals.
		fold: func(name string) string { return strings.ToUpper(strings.ReplaceAll(name, "_", "")) },
	}.settle(claims)
}
