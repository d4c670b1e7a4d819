package install

import (
	"cmp"
	"errors"
	"maps"
	"strings"

	"github.com/blang/semver"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/crd2sdk/crd2sdk/templates/go/wire"
)

const releaseType = "kubernetes:helm.sh/v3:Release"

// release is what to install, once the arguments are resolved.
type release struct {
	inputs resource.PropertyMap
	// previous is the outputs of the release that the stack has, or null.
	previous resource.PropertyValue
	// applied are the CRDs to apply before the release, and rendered those that it will own.
	applied, rendered []string
	deleteCRDs        bool
}

func (in *installation) decide(args *arguments) (*release, error) {
	typed, _, err := wire.Resolve(in.ctx.Context(), args.values)
	if err != nil {
		return nil, err
	}
	options, _, err := wire.Resolve(in.ctx.Context(), args.options)
	if err != nil {
		return nil, err
	}
	r := &release{inputs: resource.PropertyMap{}, previous: in.history().release(in.plan.Name), deleteCRDs: isTrue(options, "deleteCrds")}
	maps.Copy(r.inputs, options.ObjectValue())
	maps.DeleteFunc(r.inputs, func(key resource.PropertyKey, v resource.PropertyValue) bool {
		return key == "deleteCrds" || wire.Reveal(v).IsNull() || wire.Reveal(v).V == ""
	})
	r.fill("name", cmp.Or(text(r.previous, "name"), in.name))

	effective := r.mergeValues(in.plan, typed)
	var unkept bool
	r.rendered, unkept = enabled(in.plan.Rendered, effective)
	if !isTrue(options, "skipCrds") {
		r.applied, _ = enabled(in.plan.Applied, effective)
	}
	if err := errors.Join(in.checkDowngrade(r), in.checkReplacement(r)); err != nil {
		return nil, err
	}
	return r, in.locate(r, unkept)
}

// fill sets an input that the user has not set.
func (r *release) fill(key resource.PropertyKey, value any) {
	if _, set := r.inputs[key]; !set {
		r.inputs[key] = resource.NewPropertyValue(value)
	}
}

// mergeValues sets the release's values, and returns them as Helm will see them: over those of the files.
func (r *release) mergeValues(p *plan, typed resource.PropertyValue) resource.PropertyValue {
	files, values := fileValues(r.inputs["valueYamlFiles"]), layered(r.inputs["values"], typed)
	values = layered(append([]resource.PropertyValue{values}, p.additions(layered(files, values))...)...)
	effective := layered(files, values)

	// The provider copies what the files hold into the values that it stores.
	if r.inputs["valueYamlFiles"].ContainsSecrets() && !values.IsSecret() {
		values = resource.MakeSecret(values)
	}
	r.inputs["values"] = shield(values)
	if hasEmptyList(effective) {
		// Before 4.30, the provider drops an empty list without this.
		r.fill("allowNullValues", true)
	}
	return effective
}

// checkDowngrade refuses to go back from the version that the stack runs, unless the program names the older one.
func (in *installation) checkDowngrade(r *release) error {
	asked, explicit := r.inputs["version"]
	running, wanted := text(r.previous, "version"), in.plan.Version
	if explicit {
		wanted = text(asked)
	}
	from, fromErr := semver.ParseTolerant(running)
	to, toErr := semver.ParseTolerant(wanted)
	switch {
	case fromErr != nil || toErr != nil || from.LTE(to):
		return nil
	case explicit:
		in.warn("downgrading chart %s from %s to %s, as HelmOptions.Version asks", in.plan.Name, running, wanted)
		return nil
	}
	return in.errorf("the stack runs chart %s %s, and this SDK would downgrade it to %s. Generate the SDK from %[2]s or later, "+
		"or set HelmOptions.Version: to %[2]q to stay on it, or to %[3]q to go back", in.plan.Name, running, wanted)
}

// checkReplacement refuses to replace a release that no SDK has upgraded yet. Helm would go by its old manifest,
// in which the CRDs may have no keep policy.
func (in *installation) checkReplacement(r *release) error {
	resourceNames, _ := lookup(r.previous, "resourceNames")
	if r.deleteCRDs || len(crdsAmong(resourceNames)) == 0 || in.history().keptCRDs() {
		return nil
	}
	for _, key := range []string{"name", "namespace"} {
		if was, is := text(r.previous, key), text(r.inputs[resource.PropertyKey(key)]); is != "" && is != was {
			return in.errorf("changing the release's %s from %q to %q replaces it, and Helm may delete its CRDs and every object of their kinds. "+
				"Run one update with the old %[1]s first, which makes Helm keep them", key, was, is)
		}
	}
	return nil
}

// locate settles where the chart comes from.
func (in *installation) locate(r *release, unkept bool) error {
	p, given := in.plan, resource.NewProperty(r.inputs)
	chart, version, repo := text(given, "chart"), text(given, "version"), text(given, "repositoryOpts", "repo")
	otherChart := chart != "" && chart != p.Chart && chart != p.Name
	otherVersion := version != "" && strings.TrimPrefix(version, "v") != strings.TrimPrefix(p.Version, "v")
	other, addressed := otherChart || otherVersion, p.Chart != "" || repo != "" || otherChart
	r.fill("version", p.Version)

	switch {
	case other && !addressed:
		return in.errorf("this SDK holds chart %s %s and has no address to fetch %s from. "+
			"Generate it from that version, or set HelmOptions.RepositoryOpts.Repo or HelmOptions.Chart", p.Name, p.Version, version)
	case other && unkept && !r.deleteCRDs:
		return in.errorf("Helm would delete this chart's CRDs with the release, and every object of their kinds; the SDK prevents that "+
			"only for its own copy of %s %s. Generate it from the chart that you want, or accept that with HelmOptions.DeleteCrds", p.Name, p.Version)
	case other && len(r.applied) > 0:
		in.warn("CRDs in the chart's crds/ folder will not be upgraded: this SDK has those of %s %s, and HelmOptions names another chart or version", p.Name, p.Version)
		r.applied = nil
	case !other && (unkept || !addressed):
		path, err := in.unpack()
		r.inputs["chart"] = resource.NewProperty(path)
		delete(r.inputs, "repositoryOpts")
		return err
	}

	if repo != "" && p.Repo == "" {
		r.fill("chart", p.Name)
	} else if chart == p.Name && p.Repo == "" {
		r.inputs["chart"] = resource.NewProperty(p.Chart)
	}
	r.fill("chart", p.Chart)
	if p.Repo != "" && repo == "" && !strings.ContainsAny(chart, `/\`) {
		r.inputs["repositoryOpts"] = layered(nest(resource.NewProperty(p.Repo), "repo"), r.inputs["repositoryOpts"])
	}
	if password := text(given, "repositoryOpts", "password"); password != "" {
		r.inputs["repositoryOpts"] = layered(r.inputs["repositoryOpts"], nest(resource.MakeSecret(resource.NewProperty(password)), "password"))
	}
	return nil
}
