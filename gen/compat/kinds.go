package compat

import "slices"

func (c *comparison) kinds(before, after []*kindAPI) {
	index := func(kinds []*kindAPI) map[string]*kindAPI {
		byPath := map[string]*kindAPI{}
		for _, kind := range kinds {
			byPath[kind.path()] = kind
		}
		return byPath
	}
	olds, news := index(before), index(after)
	c.newKinds = news
	var removed, added []*resourceAPI
	for _, kind := range after {
		if old := olds[kind.path()]; old == nil {
			c.add(KindAdded, kind.path(), "", "added")
		} else {
			added = append(added, versionsOnlyIn(kind, old)...)
		}
	}
	for _, old := range before {
		if kind := news[old.path()]; kind == nil {
			c.add(KindRemoved, old.path(), "", "removed")
		} else {
			removed = append(removed, versionsOnlyIn(old, kind)...)
			c.kind(old, kind)
		}
	}
	c.versions(VersionRemoved, "removed", removed, after)
	c.versions(VersionAdded, "added", added, before)
}

func (c *comparison) kind(before, after *kindAPI) {
	if before.Namespaced != after.Namespaced {
		scopes := map[bool]string{true: "namespaced", false: "cluster-scoped"}
		c.add(ScopeChanged, before.path(), "", "was %s, is now %s", scopes[before.Namespaced], scopes[after.Namespaced])
	}
	for _, name := range without(before.AllVersions, after.AllVersions) {
		if apiVersion := before.Group + "/" + name; before.version(name) == nil {
			c.add(StoredVersionRemoved, apiVersion+"/"+before.Kind, apiVersion, "has left the CRD, which a cluster that still lists it in storedVersions refuses")
		}
	}
	for _, r := range before.Versions {
		if twin := after.version(r.version()); twin != nil {
			c.resource(before, r, twin)
		}
	}
}

func (k *kindAPI) version(name string) *resourceAPI {
	if i := slices.IndexFunc(k.Versions, func(r *resourceAPI) bool { return r.version() == name }); i >= 0 {
		return k.Versions[i]
	}
	return nil
}

func versionsOnlyIn(kind, other *kindAPI) []*resourceAPI {
	return slices.DeleteFunc(slices.Clone(kind.Versions), func(r *resourceAPI) bool { return other.version(r.version()) != nil })
}

// versions reports resources that the other SDK lacks: once for a whole API version, if it lacks all of that.
func (c *comparison) versions(rule Rule, verb string, resources []*resourceAPI, other []*kindAPI) {
	has := map[string]bool{}
	for _, kind := range other {
		for _, r := range kind.Versions {
			has[r.APIVersion] = true
		}
	}
	kinds := map[string][]string{}
	for _, r := range resources {
		if has[r.APIVersion] {
			c.add(rule, r.path(), "", "%s", verb)
		} else {
			kinds[r.APIVersion] = append(kinds[r.APIVersion], r.Kind)
		}
	}
	for apiVersion, names := range kinds {
		c.add(rule, apiVersion, "", "%s, with %s", verb, codes(names))
	}
}

func (c *comparison) resource(kind *kindAPI, before, after *resourceAPI) {
	at, module := cursor{path: before.path(), atRoot: true}, cursor{path: before.APIVersion}
	if before.Deprecated == "" && after.Deprecated != "" {
		c.at(at, Deprecated, "deprecated: %s", code(after.Deprecated))
	}
	c.renamed(inPulumi, module, "package", before.Package, after.Package)
	c.renamed(inPulumi, at, "name", before.Name, after.Name)
	c.renamed(inGo, at, "name", before.StateName, after.StateName)
	c.renamed(inTerraform, at, "module", before.TerraformModule, after.TerraformModule)
	if before.AtRoot && !after.AtRoot {
		c.lost(inTypeScript, module, "the package's root no longer has %s; use %s", code(before.version()), code(after.TypeScriptPath))
	}
	for _, name := range without(before.TypeScriptMembers, after.TypeScriptMembers) {
		if after.Type.field(name) != nil {
			c.lost(inTypeScript, at.field(name), "a method has the name of the property %s now", code(name))
		}
	}
	for _, ref := range before.References {
		i := slices.IndexFunc(after.References, func(r referenceAPI) bool { return r.Method == ref.Method })
		switch {
		case i < 0 && c.counts(inCode):
			c.add(ReferenceChanged, at.path, kind.path(), "the method %s is gone", code(ref.Method))
		case i < 0:
		case after.References[i].Shape != ref.Shape && c.counts(inGo):
			c.add(ReferenceChanged, at.path, kind.path(), "%s returns %s, not %s", code(ref.Method), shapeName(after.References[i].Shape), shapeName(ref.Shape))
		default:
			c.renamed(inTerraform, at, "output", ref.TerraformOutput, after.References[i].TerraformOutput)
		}
	}
	c.fields(at, before.Type, after.Type)
}
