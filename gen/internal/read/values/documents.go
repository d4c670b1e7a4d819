package values

import (
	"net/url"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"helm.sh/helm/v4/pkg/chart/common"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/schema"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/source"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/subcharts"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// Fetch downloads the schema that the $ref at a position names. It reports one that cannot be had, and returns nil.
type Fetch func(address string, at diag.Pos) *yamldoc.File

const (
	schemaName = "values.schema.json"
	// chartScheme and chartFolder make up addresses for a chart's own files, so that ".." shows when it leaves them.
	chartScheme = "chart"
	chartFolder = "/(chart)/"
	// maxDocuments bounds the files and downloads that one schema can lead to.
	maxDocuments = 200
)

// documents holds a chart's schema and all that it refers to.
type documents struct {
	chart   *subcharts.Node
	private []source.PrivateFile
	fetch   Fetch
	diags   *diag.List
	loaded  map[string]*schema.Document
}

// readSchema returns what a chart's values.schema.json describes, if it has one.
func (r *reader) readSchema(chart *subcharts.Node) (fields []*model.Field) {
	file, address := chart.Dir+"/"+schemaName, &url.URL{Scheme: chartScheme, Path: chartFolder + schemaName}
	for _, root := range yamldoc.Parse(file, chart.Chart.Schema, r.diags) {
		own := &schema.Document{File: file, Address: address, Root: root}
		d := &documents{chart: chart, private: r.private, fetch: r.fetch, diags: r.diags, loaded: map[string]*schema.Document{address.String(): own}}
		fields = append(fields, schema.ReadValues(own, d.load, r.diags))
	}
	return fields
}

func (d *documents) load(address *url.URL, at diag.Pos) *schema.Document {
	document, known := d.loaded[address.String()]
	if known {
		return document
	}
	if len(d.loaded) > maxDocuments {
		d.diags.Warnf(at, "the schema refers to more than %d documents, so this value is left open", maxDocuments)
		return nil
	}
	if file := d.read(address, at); file != nil {
		var problems diag.List
		if roots := yamldoc.Parse(file.Name, file.Data, &problems); len(roots) == 1 && roots[0].Kind == yaml.MappingNode {
			document = &schema.Document{File: file.Name, Address: address, Root: roots[0]}
		} else {
			d.diags.Warnf(at, "$ref leads to %s, which is no schema, so this value is left open", file.Name)
		}
	}
	d.loaded[address.String()] = document
	return document
}

func (d *documents) read(address *url.URL, at diag.Pos) *yamldoc.File {
	if address.Scheme == "http" || address.Scheme == "https" {
		return d.fetch(address.String(), at)
	}
	name, inside := strings.CutPrefix(address.Path, chartFolder)
	if !inside || address.Scheme != chartScheme {
		d.diags.Warnf(at, "$ref leads to neither a file of the chart nor an http(s) address, so this value is left open")
		return nil
	}
	files := d.chart.Chart.Raw
	if i := slices.IndexFunc(files, func(f *common.File) bool { return f.Name == name }); i >= 0 {
		if private, isPrivate := source.FindPrivate(files[i], d.private); isPrivate {
			d.diags.Warnf(at, "$ref leads to %s, which %s, so this value is left open", name, private.Reason)
			return nil
		}
		return &yamldoc.File{Name: d.chart.Dir + "/" + name, Data: files[i].Data}
	}
	d.diags.Warnf(at, "$ref leads to %s, which the chart does not have, so this value is left open", name)
	return nil
}
