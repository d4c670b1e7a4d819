package corpus_test

import (
	"flag"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/templates/go/install"
	"github.com/crd2sdk/crd2sdk/tests/internal/corpus"
	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
	switched "github.com/crd2sdk/crd2sdk/tests/internal/sdks/chart-switched/out"
)

var installAll = flag.Bool("install-all", false, "install every chart of the corpus, and not only those that fit CI's time")

// TestInstall installs and destroys real charts, each on a cluster of its own. It runs the runtime on the chart's
// assets, which spares compiling an SDK.
func TestInstall(t *testing.T) {
	names := []string{"keda", "karpenter"}
	if *installAll {
		names = nil
	}
	for _, p := range corpus.All(t, names...) {
		if p.Chart != "" {
			t.Run(p.Name, func(t *testing.T) { installAndDestroy(t, p) })
		}
	}
}

// installer returns a program that installs a project's chart in a namespace of its own.
func installer(t *testing.T, c *rig.Cluster, p corpus.Project) (*gen.SDK, pulumi.RunFunc) {
	cfg := p.Config()
	cfg.CRDs, cfg.Go.Out = nil, "never-written"
	sdk, err := gen.Load(t.Context(), &cfg, gen.Options{})
	check(t, err)
	assets := fstest.MapFS{}
	for path, data := range sdk.Package.Assets {
		assets["internal/assets/"+path] = &fstest.MapFile{Data: data}
	}
	// No pod runs here, so nothing may wait for one.
	options := &switched.ReleaseArgs{Namespace: pulumi.String(c.Namespace(t)), SkipAwait: pulumi.Bool(true), DisableWebhooks: pulumi.Bool(true)}
	if p.RenderValues != "" {
		options.ValueYamlFiles = pulumi.AssetOrArchiveArray{pulumi.NewFileAsset(p.RenderValues)}
	}
	return sdk, func(ctx *pulumi.Context) error {
		_, err := install.Chart(ctx, assets, strings.ReplaceAll(p.Name, ".", "-"), nil, options, &pulumi.ResourceState{}, nil)
		return err
	}
}

func installAndDestroy(t *testing.T, p corpus.Project) {
	c := rig.New(t)
	sdk, program := installer(t, c, p)
	crds := func() []string {
		return strings.Fields(c.Kubectl(t, "get", "crds", "-o", "jsonpath={.items[*].metadata.name}"))
	}

	s := c.Stack(t)
	s.Deploy(program).Must(t)
	installed := crds()
	for _, crd := range sdk.Package.CRDs {
		if !crd.Optional && !slices.Contains(installed, crd.Name) {
			t.Errorf("%s has types, but was not installed", crd.Name)
		}
	}
	if preview := s.Preview(program).Must(t); len(preview.Changes) > 0 {
		t.Errorf("the next preview is not empty:\n%s", preview.Output)
	}
	s.Destroy().Must(t)
	if left := crds(); !slices.Equal(left, installed) {
		t.Errorf("of %v, the destroy left %v", installed, left)
	}
}
