// Package helmrender renders a chart as `helm template` does, with the same result every time.
package helmrender

import (
	"context"
	"maps"
	"slices"
	"strings"
	gotemplate "text/template"
	"time"

	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/common/util"
	helm "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/engine"
)

// kubeVersion is the version of Kubernetes that templates are told about.
const kubeVersion = "v1.37.0"

// table is chart values, in the form that Helm takes.
type table = map[string]any

// Render returns the text of each template by its path. It asks no cluster and no network, so it does not check
// values against a schema. It leaves c with only the subcharts that values enable.
func Render(c *helm.Chart, values table) (map[string]string, error) {
	if err := chartutil.ProcessDependencies(c, values); err != nil {
		return nil, err
	}
	version, err := common.ParseKubeVersion(kubeVersion)
	if err != nil {
		return nil, err
	}
	capabilities := common.DefaultCapabilities.Copy()
	capabilities.KubeVersion = *version
	options := common.ReleaseOptions{Name: c.Name(), Namespace: "default", Revision: 1, IsInstall: true}
	top, err := util.ToRenderValuesWithSchemaValidation(c, values, options, capabilities, true)
	if err != nil {
		return nil, err
	}
	manifests, err := engine.Engine{CustomTemplateFuncs: fixedFunctions()}.RenderWithContext(context.Background(), c, top)
	maps.DeleteFunc(manifests, func(path, _ string) bool { return strings.HasSuffix(path, "NOTES.txt") })
	return manifests, err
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
