// Package helmrender renders a chart as `helm template` does, with the same result every time and within
// limits on time and memory. Start at [Render].
package helmrender

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	gotemplate "text/template"
	"time"

	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/common/util"
	helm "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"k8s.io/client-go/kubernetes/scheme"
)

// kubeVersion is the version of Kubernetes that templates are told about.
const kubeVersion = "v1.37.0"

// table is chart values, in the form that Helm takes.
type table = map[string]any

// Render returns the text of each template by its path. It asks no cluster and no network, so it does not check
// values against a schema. It leaves c with only the subcharts that values enable.
func Render(c *helm.Chart, values table) (manifests map[string]string, err error) {
	if err := chartutil.ProcessDependencies(c, values); err != nil {
		return nil, err
	}
	err = againIfCrowded(func() error {
		top, err := Cluster{}.top(c, values)
		if err == nil {
			manifests, err = (&run{limits: defaultLimits}).render(context.Background(), c, top, fixedFunctions())
		}
		return err
	})
	return manifests, err
}

// Cluster is what templates are told of the cluster. The zero Cluster has only Kubernetes' own APIs.
type Cluster struct {
	// APIs are further ones, as "group/version" or "group/version/Kind".
	APIs []string
	// Installed makes the rendering an upgrade, in which `lookup` finds every CRD that it names.
	Installed bool
}

// builtIn has Kubernetes' own APIs. A real cluster reports each kind too, where `helm template` has only the versions.
var builtIn = sync.OnceValue(func() common.VersionSet {
	apis := slices.Concat(common.DefaultCapabilities.APIVersions, []string{"apiregistration.k8s.io/v1", "apiregistration.k8s.io/v1/APIService"})
	for kind := range scheme.Scheme.AllKnownTypes() {
		// A version that is not stable is off by default, or gone.
		if !strings.Contains(kind.Version, "a") {
			apis = append(apis, kind.GroupVersion().String()+"/"+kind.Kind)
		}
	}
	return apis
})

// IsBuiltIn reports whether an API, with or without a kind, is one of Kubernetes' own.
func IsBuiltIn(api string) bool { return builtIn().Has(api) }

// top returns what the root chart's templates see as ".".
func (cluster Cluster) top(c *helm.Chart, values table) (common.Values, error) {
	version, err := common.ParseKubeVersion(kubeVersion)
	if err != nil {
		return nil, err
	}
	capabilities := common.DefaultCapabilities.Copy()
	capabilities.KubeVersion = *version
	capabilities.APIVersions = slices.Concat(builtIn(), cluster.APIs)
	options := common.ReleaseOptions{Name: c.Name(), Namespace: "default", Revision: 1, IsInstall: !cluster.Installed, IsUpgrade: cluster.Installed}
	return util.ToRenderValuesWithSchemaValidation(c, values, options, capabilities, true)
}

const crdKind = "CustomResourceDefinition"

func (cluster Cluster) lookup(kind, name string) table {
	if !cluster.Installed || kind != crdKind || name == "" {
		return table{}
	}
	return table{"kind": kind, "metadata": table{"name": name, "labels": table{}, "annotations": table{}}, "spec": table{}}
}

// fixedFunctions replaces the template functions whose results vary, but for the random texts, which the meter has.
// Making no real keys also saves seconds.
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
