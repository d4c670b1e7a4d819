package nodejs

import (
	"testing"

	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

// TestCRDsOutliveTheirInstall needs a cluster that has none of them.
func TestCRDsOutliveTheirInstall(t *testing.T) {
	t.Parallel()
	cluster := rig.New(t)

	t.Run("of a chart", func(t *testing.T) {
		t.Parallel()
		const trees = rig.CRDs + "trees.orchard.example.com"
		first := newSite(t, cluster)
		first.start("withCRDs", "preview", "up").succeeds()

		// The release in another namespace may take the CRDs only once the first has gone.
		second := newSite(t, cluster)
		second.HelmOptions = map[string]any{"deleteCrds": true}
		second.start("withCRDs", "up").failsWith("belongs to the Helm release " + first.Namespace + "/orchard")
		first.stack.Destroy().Must(t)
		first.wantObject(trees, true)

		second.start("withCRDs", "up", "unchanged").succeeds()
		second.stack.Destroy().Must(t)
		second.wantObject(trees, false)

		// A release from elsewhere may be renamed only once the SDK has made Helm keep its CRDs.
		third := newSite(t, cluster)
		third.Path = rig.OrchardChart()
		third.start("handWritten", "up").succeeds()
		renamed := map[string]any{"name": "new"}
		third.HelmOptions = renamed
		third.start("withCRDs", "preview").failsWith(`changing the release's name from "old" to "new"`)
		third.HelmOptions = nil
		third.start("withCRDs", "up").succeeds()
		third.HelmOptions = renamed
		third.start("withCRDs", "preview").succeeds()
	})

	t.Run("without one", func(t *testing.T) {
		t.Parallel()
		s := newSite(t, cluster)
		s.start("crds", "preview", "up", "unchanged").succeeds()
		s.wantObject("/apis/pulumi.example.com/v1/namespaces/default/objects/object", true)
		s.stack.Destroy().Must(t)
		s.wantObject(rig.CRDs+"objects.pulumi.example.com", true)
	})
}
