package install

import (
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/crd2sdk/crd2sdk/templates/go/decide"
)

// locate settles where the chart comes from.
func (in *installation) locate(r *request) (err error) {
	given := resource.NewProperty(r.inputs)
	asked := decide.Source{Chart: text(given, "chart"), Version: text(given, "version"), Repo: text(given, "repositoryOpts", "repo")}
	if r.source, err = in.plan.Locate(asked, r.plainValues); err != nil {
		return err
	}
	if r.fill("version", r.source.Version); r.source.Archive != "" {
		return in.useArchive(r, r.source.Archive)
	}
	if r.fill("chart", r.source.Chart); asked.Chart != "" && asked.Chart != r.source.Chart {
		r.inputs["chart"] = resource.NewProperty(r.source.Chart)
	}
	if r.source.Repo != asked.Repo {
		r.inputs["repositoryOpts"] = layered(nest(resource.NewProperty(r.source.Repo), "repo"), r.inputs["repositoryOpts"])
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
