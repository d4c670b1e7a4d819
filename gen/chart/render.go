package chart

import (
	"context"
	"maps"
	"slices"
	"strings"
	gotemplate "text/template"
	"time"

	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/common/util"
	"helm.sh/helm/v4/pkg/engine"

	helm "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
)

// kubeVersion is the version of Kubernetes that templates are told about.
const kubeVersion = "v1.37.0"

// Release is what a chart is rendered as.
type Release struct {
	Name, Namespace string
}

// Render returns the text of each template by its path, as `helm template` renders it. It asks no cluster and no
// network, so it does not check values against a schema, and functions that give random or timed results give
// fixed ones. Neither c nor values is modified.
func Render(c *helm.Chart, release Release, values map[string]any) (map[string]string, error) {
	manifests, _, err := render(c, release, values)
	return manifests, err
}

// render also returns the chart with only the subcharts that values enable.
func render(c *helm.Chart, release Release, values table) (map[string]string, *helm.Chart, error) {
	c = clone(c)
	if err := chartutil.ProcessDependencies(c, values); err != nil {
		return nil, nil, err
	}
	version, err := common.ParseKubeVersion(kubeVersion)
	if err != nil {
		return nil, nil, err
	}
	capabilities := common.DefaultCapabilities.Copy()
	capabilities.KubeVersion = *version
	options := common.ReleaseOptions{Name: release.Name, Namespace: release.Namespace, Revision: 1, IsInstall: true}
	top, err := util.ToRenderValuesWithSchemaValidation(c, values, options, capabilities, true)
	if err != nil {
		return nil, nil, err
	}
	manifests, err := engine.Engine{CustomTemplateFuncs: fixedFunctions()}.RenderWithContext(context.Background(), c, top)
	maps.DeleteFunc(manifests, func(path, _ string) bool { return strings.HasSuffix(path, "NOTES.txt") })
	return manifests, c, err
}

// clone copies the parts of a chart that Helm changes while it resolves subcharts.
func clone(c *helm.Chart) *helm.Chart {
	copied, metadata := *c, *c.Metadata
	copied.Metadata, metadata.Dependencies = &metadata, nil
	for _, dependency := range c.Metadata.Dependencies {
		if dependency != nil {
			metadata.Dependencies = append(metadata.Dependencies, new(*dependency))
		}
	}
	copied.SetDependencies()
	for _, subchart := range c.Dependencies() {
		copied.AddDependency(clone(subchart))
	}
	// The loader leaves subcharts in the order of a map.
	slices.SortStableFunc(copied.Dependencies(), func(a, b *helm.Chart) int {
		return strings.Compare(a.Name()+" "+a.Metadata.Version, b.Name()+" "+b.Metadata.Version)
	})
	return &copied
}

// fixedFunctions replaces the template functions whose results vary. Making no real keys also saves seconds.
func fixedFunctions() gotemplate.FuncMap {
	type certificate struct{ Cert, Key string }
	const text = "generated"
	functions := gotemplate.FuncMap{
		"now":     func() time.Time { return time.Unix(0, 0).UTC() },
		"uuidv4":  func() string { return "00000000-0000-4000-8000-000000000000" },
		"randInt": func(low, _ int) int { return low },
		"shuffle": func(s string) string { return s },
		"keys": func(tables ...table) (keys []string) {
			for _, t := range tables {
				keys = append(keys, slices.Sorted(maps.Keys(t))...)
			}
			return keys
		},
		"values": func(t table) []any {
			values := []any{}
			for _, key := range slices.Sorted(maps.Keys(t)) {
				values = append(values, t[key])
			}
			return values
		},
	}
	for _, name := range []string{"randAlpha", "randAlphaNum", "randAscii"} {
		functions[name] = func(count int) string { return strings.Repeat("x", count) }
	}
	functions["randNumeric"] = func(count int) string { return strings.Repeat("1", count) }
	functions["randBytes"] = func(count int) string { return strings.Repeat("AAAA", (count+2)/3) }
	for _, name := range []string{"genPrivateKey", "bcrypt", "htpasswd", "encryptAES"} {
		functions[name] = func(...any) string { return text }
	}
	for _, name := range []string{"genCA", "genSelfSignedCert", "genSignedCert"} {
		functions[name] = func(...any) certificate { return certificate{text, text} }
		functions[name+"WithKey"] = functions[name]
	}
	functions["buildCustomCert"] = functions["genCA"]
	return functions
}
