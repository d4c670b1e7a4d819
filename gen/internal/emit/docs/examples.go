package docs

import (
	"bytes"
	"errors"

	"go.yaml.in/yaml/v3"

	"github.com/crd2sdk/crd2sdk/gen/internal/convert"
	"github.com/crd2sdk/crd2sdk/gen/internal/emit/prose"
	"github.com/crd2sdk/crd2sdk/gen/internal/emit/terraform"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// example is the least program for a page.
type example struct {
	program *convert.Program
	hcl     func() []byte
}

func chartExample(pkg *model.Package) example {
	alone := *pkg
	alone.Modules = nil
	return example{convert.Example(&alone), func() []byte { return terraform.ChartExample(pkg) }}
}

func kindExample(pkg *model.Package, r *model.Resource) example {
	// Given one kind that is not deprecated, and nothing to install, the README's example is that kind's.
	current := *r
	current.Deprecated = ""
	alone := *pkg
	alone.Chart, alone.Install, alone.Modules = nil, &model.Install{}, []*model.Module{{Resources: []*model.Resource{&current}}}
	return example{convert.Example(&alone), func() []byte { return terraform.Example(r) }}
}

func (p *page) examples(options Options, e example) error {
	started := false
	show := func(title, language string, source []byte) {
		if !started {
			p.heading(2, "Example")
			started = true
		}
		p.heading(3, title)
		p.paragraph(prose.Fenced(language, source))
	}
	if options.Go != nil {
		source, err := convert.Go(e.program, *options.Go)
		if err != nil {
			return err
		}
		show("Go", "go", source)
	}
	if options.NodeJS != nil {
		show("TypeScript", "ts", convert.TypeScript(e.program, *options.NodeJS))
	}
	if options.Python != nil {
		show("Python", "python", convert.Python(e.program, *options.Python))
	}
	if options.Terraform {
		show("Terraform", "hcl", e.hcl())
	}
	for _, object := range e.program.Objects {
		source, err := manifest(object)
		if err != nil {
			return err
		}
		show("YAML", "yaml", source)
	}
	return nil
}

func manifest(o *convert.Object) ([]byte, error) {
	metadata := &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{stringNode("name"), stringNode(o.Name)}}
	root := &yaml.Node{Kind: yaml.MappingNode, Content: append([]*yaml.Node{
		stringNode("apiVersion"), stringNode(o.APIVersion), stringNode("kind"), stringNode(o.Kind), stringNode("metadata"), metadata,
	}, node(o.Args).Content...)}
	var source bytes.Buffer
	encoder := yaml.NewEncoder(&source)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(root), encoder.Close())
	return source.Bytes(), err
}

func node(v *convert.Value) *yaml.Node {
	switch v.Type.Kind {
	case model.List:
		return &yaml.Node{Kind: yaml.SequenceNode}
	case model.Object, model.Map:
		mapping := &yaml.Node{Kind: yaml.MappingNode}
		for _, entry := range v.Entries {
			mapping.Content = append(mapping.Content, stringNode(entry.Key), node(entry.Value))
		}
		return mapping
	case model.String:
		return stringNode(v.Literal.Text())
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: string(v.Literal)}
}

// stringNode has the library quote what kubectl would take for a boolean, such as "on".
func stringNode(value string) *yaml.Node {
	var n yaml.Node
	_ = n.Encode(value) // Text always encodes.
	return &n
}
