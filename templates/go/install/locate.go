package install

import (
	"fmt"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
)

// locate settles where the chart comes from.
func (in *installation) locate(r *request) error {
	p, given := in.plan, resource.NewProperty(r.inputs)
	chart, version, repo := text(given, "chart"), text(given, "version"), text(given, "repositoryOpts", "repo")
	r.otherChart = chart != "" && chart != p.Chart && chart != p.Name
	r.otherVersion = version != "" && strings.TrimPrefix(version, "v") != strings.TrimPrefix(p.Version, "v")
	addressed := p.Chart != "" || repo != "" || r.otherChart
	_, unkept := enabled(p.Rendered, r.values)
	r.fill("version", p.Version)

	switch {
	case r.other() && !addressed:
		return fmt.Errorf("this SDK holds chart %s %s and has no address to fetch %s from. "+
			"Generate it from that version, or set HelmOptions.RepositoryOpts.Repo or HelmOptions.Chart", p.Name, p.Version, version)
	case !r.other() && p.Apart != "":
		return in.useArchive(r, p.Apart)
	case !r.other() && (unkept || !addressed):
		return in.useArchive(r, p.Archive)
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

func (in *installation) useArchive(r *request, archive string) error {
	path, err := in.unpack(archive)
	r.inputs["chart"] = resource.NewProperty(path)
	delete(r.inputs, "repositoryOpts")
	return err
}
