package install_test

import (
	"os"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
	annotated "github.com/crd2sdk/crd2sdk/tests/internal/sdks/chart-annotated/out"
	bare "github.com/crd2sdk/crd2sdk/tests/internal/sdks/chart-bare/out"
	folder1 "github.com/crd2sdk/crd2sdk/tests/internal/sdks/chart-folder1/out"
	folder1v1 "github.com/crd2sdk/crd2sdk/tests/internal/sdks/chart-folder1/out/folder/v1"
	folder2 "github.com/crd2sdk/crd2sdk/tests/internal/sdks/chart-folder2/out"
	folder2v1 "github.com/crd2sdk/crd2sdk/tests/internal/sdks/chart-folder2/out/folder/v1"
	folder2v2 "github.com/crd2sdk/crd2sdk/tests/internal/sdks/chart-folder2/out/folder/v2"
	alone "github.com/crd2sdk/crd2sdk/tests/internal/sdks/crds-alone/out"
	alonev1 "github.com/crd2sdk/crd2sdk/tests/internal/sdks/crds-alone/out/alone/v1"
)

func TestUpgradeAddsAFieldAndAVersionThatTheSameRunUses(t *testing.T) {
	t.Parallel()
	c := rig.Shared(t)
	s := c.Stack(t)
	first := func(ctx *pulumi.Context) error {
		check(t, only(folder1.NewFolder(ctx, "folder", nil)))
		return only(folder1v1.NewSheet(ctx, "old", &folder1v1.SheetArgs{Spec: &folder1v1.SheetSpecArgs{Size: pulumi.Int(1)}}))
	}
	second := func(ctx *pulumi.Context) error {
		check(t, only(folder2.NewFolder(ctx, "folder", nil)))
		check(t, only(folder2v1.NewSheet(ctx, "old", &folder2v1.SheetArgs{Spec: &folder2v1.SheetSpecArgs{Colour: pulumi.String("red")}})))
		return only(folder2v2.NewSheet(ctx, "new", &folder2v2.SheetArgs{Spec: &folder2v2.SheetSpecArgs{Colour: pulumi.String("red")}}))
	}
	s.Deploy(first).Must(t)
	survives := bystander(t, c, "folder.example.test", "Sheet")

	nothingReplaced(t, s.Deploy(second))
	if got := c.Kubectl(t, "get", "sheets.v2.folder.example.test", "-o", "jsonpath={.items[*].spec.colour}"); got != "red red" {
		t.Errorf("colours: %q", got)
	}
	s.Refresh().Must(t)
	settled(t, s, second)

	// Even with no preview, the refusal comes before any CRD goes back.
	refused(t, s.Up(first).Err, "runs chart folder 2.0.0", "downgrade it to 1.0.0")
	if got := c.Kubectl(t, "get", "crd", "sheets.folder.example.test", "-o", "jsonpath={.spec.versions[*].name}"); got != "v1 v2" {
		t.Errorf("versions: %q", got)
	}
	s.Destroy().Must(t)
	survives()
}

func TestCRDsOutliveAReleaseThatHasNoWayToKeepThem(t *testing.T) {
	t.Parallel()
	const crd = rig.CRDs + "stones.bare.example.test"
	c := rig.Shared(t)
	s, repo, namespace := c.Stack(t), publish(t, "chart-bare", "1.0.0"), c.Namespace(t)
	s.Parallel = 1
	in := func(namespace string) pulumi.RunFunc {
		return func(ctx *pulumi.Context) error {
			return only(bare.NewBare(ctx, "bare", &bare.BareArgs{Colour: pulumi.String("blue"), HelmOptions: &bare.ReleaseArgs{Namespace: pulumi.String(namespace)}}))
		}
	}
	s.Up(func(ctx *pulumi.Context) error { return handKept(ctx, "bare:index:Bare", "bare", repo, "1.0.0") }).Must(t)
	survives := bystander(t, c, "bare.example.test", "Stone")
	refused(t, s.Up(in(namespace)).Err, "Run one update with the old namespace first")
	nothingReplaced(t, s.Deploy(in("default")))

	if moved := s.Deploy(in(namespace)).Must(t); moved.Changes["replace"] != 1 {
		t.Errorf("changes: %v", moved.Changes)
	}
	survives()
	if got, want := live(t, c, crd).Labels["made-by"], namespace+"."+release(t, s)["name"].(string)+".blue"; got != want {
		t.Errorf("the CRD was rendered for %q, want %q", got, want)
	}
	settled(t, s, in(namespace))
	s.Destroy().Must(t)
	survives()
}

func TestCRDsPassFromReleaseToReleaseUntilDeleted(t *testing.T) {
	t.Parallel()
	const crd = rig.CRDs + "notes.annotated.example.test"
	c := rig.Shared(t)
	first, second := c.Stack(t), c.Stack(t)
	named := func(name string, deleteCRDs bool) pulumi.RunFunc {
		return func(ctx *pulumi.Context) error {
			return only(annotated.NewAnnotated(ctx, name, &annotated.AnnotatedArgs{HelmOptions: &annotated.ReleaseArgs{DeleteCrds: pulumi.Bool(deleteCRDs)}}))
		}
	}
	first.Up(named("first", false)).Must(t)
	survives := bystander(t, c, "annotated.example.test", "Note")

	refused(t, second.Up(named("second", false)).Err, "belongs to the Helm release default/first")
	first.Destroy().Must(t)
	survives()

	second.Deploy(named("second", true)).Must(t)
	survives()
	settled(t, second, named("second", true))
	second.Destroy().Must(t)
	if c.Get(t, crd, nil) {
		t.Error("DeleteCrds left the CRD")
	}
}

func TestCRDsAlone(t *testing.T) {
	t.Parallel()
	c := rig.Shared(t)
	s := c.Stack(t)
	program := func(deleteCRDs bool) pulumi.RunFunc {
		return func(ctx *pulumi.Context) error {
			check(t, only(alonev1.NewPeg(ctx, "peg", &alonev1.PegArgs{Spec: &alonev1.PegSpecArgs{Size: pulumi.Int(1)}})))
			return only(alone.NewCRDs(ctx, "crds", &alone.CRDsArgs{DeleteCrds: deleteCRDs}))
		}
	}
	s.Deploy(program(true)).Must(t)
	s.Destroy().Must(t)
	if c.Get(t, rig.CRDs+"pegs.alone.example.test", nil) {
		t.Fatal("DeleteCrds left the CRD")
	}

	manifest, err := os.ReadFile(rig.Path("tests/internal/sdks/crds-alone/crd.yaml"))
	check(t, err)
	c.Apply(t, strings.Replace(string(manifest), "size:", "weight:", 1))
	survives := bystander(t, c, "alone.example.test", "Peg")
	s.Deploy(program(true)).Must(t)
	// Taking the option back must not count as removing the CRD from the program.
	s.Up(program(false)).Must(t)
	settled(t, s, program(false))
	s.Destroy().Must(t)
	survives()
}
