package install_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/templates/install"
	"github.com/crd2sdk/crd2sdk/tests/rig"
	switched "github.com/crd2sdk/crd2sdk/tests/sdks/chart-switched/out"
)

// TestCorpus installs and destroys the charts of $CORPUS that $INSTALL_CHARTS names, such as "keda kyverno".
// It runs the runtime on each chart's assets, which spares compiling an SDK.
func TestCorpus(t *testing.T) {
	for name := range strings.FieldsSeq(os.Getenv("INSTALL_CHARTS")) {
		t.Run(name, func(t *testing.T) {
			c, dir := rig.Shared(t), filepath.Join(os.Getenv("CORPUS"), name)
			cfg := &config.Config{Name: "corpus", Chart: config.Chart{Ref: filepath.Join(dir, "chart")}, NodeJS: config.NodeJS{Out: t.TempDir()}}
			options := &switched.ReleaseArgs{Namespace: pulumi.String(c.Namespace(t)), SkipAwait: pulumi.Bool(true), DisableWebhooks: pulumi.Bool(true)}
			if values := filepath.Join(dir, "render-values.yaml"); only(os.Stat(values)) == nil {
				cfg.Chart.Values, options.ValueYamlFiles = []string{values}, pulumi.AssetOrArchiveArray{pulumi.NewFileAsset(values)}
			}
			sdk, err := gen.Load(t.Context(), cfg, gen.Options{})
			check(t, err)
			assets := fstest.MapFS{}
			for path, data := range sdk.Package.Assets {
				assets["internal/assets/"+path] = &fstest.MapFile{Data: data}
			}
			program := func(ctx *pulumi.Context) error {
				return only(install.Chart(ctx, assets, name, nil, options, &pulumi.ResourceState{}, nil))
			}
			s := c.Stack(t)
			s.Up(program).Must(t)
			settled(t, s, program)
			s.Destroy().Must(t)
			left := strings.Fields(c.Kubectl(t, "get", "crds", "-o", "jsonpath={.items[*].metadata.name}"))
			for _, crd := range sdk.Package.CRDs {
				if !slices.Contains(left, crd.Name) {
					t.Errorf("%s is gone", crd.Name)
				}
			}
		})
	}
}
