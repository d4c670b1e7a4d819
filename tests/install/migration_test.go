package install_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes"
	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/apiextensions"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
	switched "github.com/crd2sdk/crd2sdk/tests/internal/sdks/chart-switched/out"
	switchedv1 "github.com/crd2sdk/crd2sdk/tests/internal/sdks/chart-switched/out/switched/v1"
)

// handKept registers what a hand-kept package does: a component, and below it a release with a random name.
func handKept(ctx *pulumi.Context, token, chart, repo, version string) error {
	var component pulumi.ResourceState
	if err := ctx.RegisterComponentResource(token, chart, &component); err != nil {
		return err
	}
	return ctx.RegisterResource(releaseType, chart+"-helm", pulumi.Map{
		"chart": pulumi.String(chart), "version": pulumi.String(version), "repositoryOpts": pulumi.Map{"repo": pulumi.String(repo)},
	}, &pulumi.CustomResourceState{}, pulumi.Parent(&component))
}

func TestSwitchingToTheSDKReplacesNothing(t *testing.T) {
	t.Parallel()
	rig.Need(t, "helm")
	const apiVersion = "switched.example.test/v1"
	c := rig.Shared(t)
	s, repo := c.Stack(t), publish(t, "chart-switched", "1.2.0", "1.3.0")
	crd, err := exec.CommandContext(t.Context(), "helm", "template", chartFolder("chart-switched"), "--set=installCRDs=true", "--show-only=templates/crd.yaml").Output()
	check(t, err)
	c.Apply(t, string(crd))
	survives := bystander(t, c, "switched.example.test", "Lever")

	s.Up(func(ctx *pulumi.Context) error {
		spec := pulumi.Map{"size": pulumi.Int(1)}
		check(t, only(apiextensions.NewCustomResource(ctx, "untyped", &apiextensions.CustomResourceArgs{
			ApiVersion: pulumi.String(apiVersion), Kind: pulumi.String("Lever"), OtherFields: kubernetes.UntypedArgs{"spec": spec},
		})))
		// This is what the constructors that crd2pulumi writes register.
		check(t, ctx.RegisterResource("kubernetes:"+apiVersion+":Lever", "typed",
			pulumi.Map{"apiVersion": pulumi.String(apiVersion), "kind": pulumi.String("Lever"), "spec": spec}, &pulumi.CustomResourceState{}))
		return handKept(ctx, "switched:index:Switched", "switched", repo, "1.3.0")
	}).Must(t)
	name := release(t, s)["name"]
	levers := c.Kubectl(t, "get", "levers", "-o", "jsonpath={.items[*].metadata.uid}")

	program := func(version pulumi.StringPtrInput) pulumi.RunFunc {
		return func(ctx *pulumi.Context) error {
			for _, name := range []string{"untyped", "typed"} {
				check(t, only(switchedv1.NewLever(ctx, name, &switchedv1.LeverArgs{Spec: &switchedv1.LeverSpecArgs{Size: pulumi.Int(1)}})))
			}
			return only(switched.NewSwitched(ctx, "switched", &switched.SwitchedArgs{
				HelmOptions: &switched.ReleaseArgs{Version: version, RepositoryOpts: &switched.RepositoryOptsArgs{Repo: pulumi.String(repo)}},
			}))
		}
	}
	refused(t, s.Preview(program(nil)).Err, "runs chart switched 1.3.0", "downgrade it to 1.2.0")

	nothingReplaced(t, s.Deploy(program(pulumi.String("1.3.0"))))
	settled(t, s, program(pulumi.String("1.3.0")))
	if got := release(t, s)["name"]; got != name || got == "switched" {
		t.Errorf("the release was %q and is %q", name, got)
	}
	if got := live(t, c, rig.CRDs+"levers.switched.example.test").Annotations; got["meta.helm.sh/release-name"] != name || got["helm.sh/resource-policy"] != "keep" {
		t.Errorf("Helm has not taken the CRD over: %v", got)
	}
	if got := c.Kubectl(t, "get", "levers", "-o", "jsonpath={.items[*].metadata.uid}"); got != levers {
		t.Errorf("the objects were %s and are %s", levers, got)
	}

	if back := s.Up(program(pulumi.String("1.2.0"))).Must(t); !strings.Contains(back.Output, "downgrading chart switched from 1.3.0 to 1.2.0") {
		t.Errorf("no warning:\n%s", back.Output)
	}
	s.Destroy().Must(t)
	survives()
}

func TestRenamingTheComponentKeepsItsRelease(t *testing.T) {
	t.Parallel()
	c := rig.Shared(t)
	s, repo, namespace := c.Stack(t), publish(t, "chart-switched", "1.2.0", "1.3.0"), c.Namespace(t)
	program := func(name string, version pulumi.StringPtrInput, opts ...pulumi.ResourceOption) pulumi.RunFunc {
		return func(ctx *pulumi.Context) error {
			return only(switched.NewSwitched(ctx, name, &switched.SwitchedArgs{InstallCRDs: pulumi.Bool(false), HelmOptions: &switched.ReleaseArgs{
				Namespace: pulumi.String(namespace), Version: version, RepositoryOpts: &switched.RepositoryOptsArgs{Repo: pulumi.String(repo)},
			}}, opts...))
		}
	}
	newer, alias := pulumi.String("1.3.0"), pulumi.Aliases([]pulumi.Alias{{Name: pulumi.String("before")}})
	s.Up(program("before", newer)).Must(t)
	refused(t, s.Preview(program("after", nil, alias)).Err, "runs chart switched 1.3.0")
	settled(t, s, program("after", newer, alias))
}

func TestPreviewBeforeTheClusterExists(t *testing.T) {
	t.Parallel()
	preview := rig.Shared(t).Stack(t).Preview(func(ctx *pulumi.Context) error {
		unknown := pulumi.UnsafeUnknownOutput(nil).ApplyT(func(any) string { return "" }).(pulumi.StringOutput)
		provider, err := kubernetes.NewProvider(ctx, "later", &kubernetes.ProviderArgs{Kubeconfig: unknown})
		check(t, err)
		return only(switched.NewSwitched(ctx, "switched", &switched.SwitchedArgs{
			HelmOptions: &switched.ReleaseArgs{Namespace: unknown, DeleteCrds: pulumi.Bool(true)},
		}, pulumi.Provider(provider)))
	}).Must(t)
	// They are the stack, the provider, the component and the release.
	if len(preview.Changes) != 1 || preview.Changes["create"] != 4 {
		t.Errorf("changes: %v\n%s", preview.Changes, preview.Output)
	}
}
