package pschema

import (
	"maps"
	"slices"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/crd2sdk/crd2sdk/gen/internal/emit/prose"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/plugin/parameter"
)

// pluginPackage collects the resources of the schema file, all of which the plugin constructs.
type pluginPackage struct {
	*builder
	manifest  parameter.Manifest
	resources map[string]schema.ResourceSpec
	// renamed has an entry for each shape that has been looked at, by its token.
	renamed map[string]parameter.Renames
}

// declare adds a resource, with further inputs that are the plugin's own.
func (p *pluginPackage) declare(token, description string, module *model.Module, inputs, outputs, own []*model.Field) schema.ResourceSpec {
	owner := &model.Shape{Module: module}
	in, out := p.object(slices.Concat(inputs, own), owner), p.object(outputs, owner)
	out.Description = Describe(&model.Field{Description: description})
	p.resources[token] = schema.ResourceSpec{ObjectTypeSpec: out, IsComponent: true, InputProperties: in.Properties, RequiredInputs: in.Required}
	return p.resources[token]
}

func (p *pluginPackage) chart(token string, chart *model.Chart) {
	p.declare(token, prose.Paragraphs(prose.ChartSummary(chart), chart.Description), p.pkg.Root, chart.Inputs, []*model.Field{chart.Status}, ComponentOptions())
	p.manifest.Resources[token] = parameter.Resource{Role: parameter.Chart, Renames: p.renames(chart.Inputs)}
}

func (p *pluginPackage) crds(token string) {
	p.declare(token, prose.CRDsSummary, p.pkg.Root, CRDsInputs(), nil, ComponentOptions())
}

func (p *pluginPackage) kind(r *model.Resource) {
	entry := parameter.Resource{Role: parameter.Kind, APIVersion: r.APIVersion(), Kind: r.CRD.Kind, Versions: r.CRD.AllVersions, Renames: p.renames(r.Outputs)}
	inputs := slices.DeleteFunc(slices.Clone(r.Inputs), func(f *model.Field) bool { return f.Constant != "" })
	token := p.token(r.Module, r.Name)
	resource := p.declare(token, prose.Paragraphs(r.Description, r.Deprecated), r.Module, inputs, r.Outputs, KindOptions())
	if len(r.References) > 0 {
		ref := r.References[0]
		entry.Reference = &parameter.Reference{Name: ref.Name, Namespace: ref.Namespace, Fixed: ref.Fixed}
		resource.Properties["ref"] = schema.PropertySpec{TypeSpec: p.shape(ref.Shape), Description: prose.ReferenceSummary}
		resource.Required = append(resource.Required, "ref")
	}
	if r.Deprecated != "" {
		// Generators paste this message into code unescaped, so the CRD's own words are in the description.
		resource.DeprecationMessage = deprecation
	}
	p.resources[token], p.manifest.Resources[token] = resource, entry

	resource.Description, resource.RequiredInputs, resource.InputProperties = prose.PatchSummary(r), nil, maps.Clone(resource.InputProperties)
	for _, f := range inputs {
		if property := resource.InputProperties[f.PortableName()]; f.Name != "metadata" && Demands(f.Type) {
			property.TypeSpec = ofKind(model.Any)
			resource.InputProperties[f.PortableName()] = property
		}
	}
	token, entry.Role = p.token(r.Module, r.PatchName), parameter.Patch
	p.resources[token], p.manifest.Resources[token] = resource, entry
}

// renames returns those of fields that have another name on the wire, or that lead to one.
func (p *pluginPackage) renames(fields []*model.Field) (renames parameter.Renames) {
	for _, f := range fields {
		rename := parameter.Rename{Name: f.PortableName(), Wire: f.Name}
		if shape := ShapeOf(f); shape != nil && !shape.IsCore() {
			token := p.token(shape.Module, shape.Name)
			if _, seen := p.renamed[token]; !seen {
				p.renamed[token] = p.renames(shape.Type.Fields)
			}
			if below := p.renamed[token]; len(below) > 0 {
				p.manifest.Types[token], rename.Type, rename.Depth = below, token, len(f.Type.Nesting())
			}
		}
		if f.Renamed != "" || rename.Type != "" {
			renames = append(renames, rename)
		}
	}
	return renames
}

func option(name string, t *model.Type, description string) *model.Field {
	return &model.Field{Name: name, Type: t, Description: description}
}

func texts(kind model.Kind) *model.Type {
	return &model.Type{Kind: kind, Elem: &model.Type{Kind: model.String}}
}

// ComponentOptions are the inputs that tune the gate for a component, in a language that has no options of ours.
func ComponentOptions() []*model.Field {
	return []*model.Field{option("deadline", &model.Type{Kind: model.String}, `Bounds the wait for another operator that this one needs: a duration such as "90s" or "15m".`)}
}

// KindOptions are the same for a kind.
func KindOptions() []*model.Field {
	return []*model.Field{
		option("waitFor", texts(model.List), `Conditions of the status that must hold before the resource counts as created or updated. Each is a type, such as "Ready", or "Type=False".`),
		option("waitForField", texts(model.Map), `Fields to wait for likewise, such as "status.phase", each with its value. The value "" stands for any.`),
		option("deadline", &model.Type{Kind: model.String}, `Bounds the wait for the operator, and for each condition or field: a duration such as "90s" or "15m". "0" allows no retry.`),
		option("beforeInstall", &model.Type{Kind: model.Bool}, "For a resource that the install itself depends on. It does not wait for the install."),
	}
}

// CRDsInputs are the arguments of the component for the CRDs that no chart ships.
func CRDsInputs() []*model.Field {
	return []*model.Field{
		option("deleteCrds", &model.Type{Kind: model.Bool}, "Deletes the CRDs when the component is destroyed, and with them every object of their kinds. By default they stay."),
		option("excludeCrds", texts(model.List), "CRDs to leave alone, by name or by a pattern such as `*.gateway.networking.k8s.io`."),
		option("overwriteCrds", texts(model.List), "CRDs to write even if the cluster's have fields that these lack, by name or by pattern. Every object of their kinds loses those fields."),
	}
}
