package readiness

import (
	"fmt"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/crd2sdk/crd2sdk/out/orchard/go/readiness"
	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

func TestNamedInstallGivesTheEdge(t *testing.T) {
	t.Parallel()
	installs := map[string]func(*site) func(program) pulumi.Resource{
		"ConfigFile": func(s *site) func(program) pulumi.Resource {
			file := s.manifestFile()
			return func(p program) pulumi.Resource { return p.configFile(file) }
		},
		"Chart": func(*site) func(program) pulumi.Resource {
			return func(p program) pulumi.Resource {
				return p.remote("helm.sh/v4:Chart", pulumi.Map{
					"chart": pulumi.String(rig.OrchardChart()), "namespace": pulumi.String(p.namespace),
					"values": pulumi.Map{
						"crds":    pulumi.Map{"enabled": pulumi.Bool(false)},
						"webhook": pulumi.Map{"url": p.values.Url, "caBundle": p.values.CaBundle, "onlyNamespace": p.values.OnlyNamespace},
					},
				})
			}
		},
	}
	for name, prepare := range installs {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := sharedSite(t)
			install := prepare(s)
			s.deployLate(func(p program) {
				p.tree("oak")
				check(readiness.InstalledBy(p.ctx, install(p)))
			})
			s.wantTrees(1)
			destroyed := s.stack.Destroy().Must(t).Output
			s.wantOrder(destroyed, [2]string{":Tree oak", "deleted"}, [2]string{":Deployment", "deleting"})
			s.wantOrder(destroyed, [2]string{":Tree oak", "deleted"}, [2]string{":ValidatingWebhookConfiguration", "deleting"})
		})
	}
}

func TestOperatorComesFromAnotherStack(t *testing.T) {
	t.Parallel()
	s := sharedSite(t)
	s.cluster.Stack(t).Deploy(s.program(func(p program) { p.install() })).Must(t)
	s.awaitRefusal("v1", "failed calling webhook")
	s.deployLate(func(p program) { p.tree("oak") })
	s.wantTrees(1)
	s.wantEdges(edges(s.stack.Resources()), "oak")
}

func TestReadyOperatorCostsNoRequest(t *testing.T) {
	t.Parallel()
	s := sharedSite(t)
	s.installByHand()
	s.webhook.Set(rig.Up)
	for _, body := range []func(program){
		func(p program) { p.untypedTree("control", "v1", pulumi.RetainOnDelete(true)) },
		func(p program) { p.tree("oak") },
	} {
		before := s.webhook.Requests()
		s.stack.Deploy(s.program(body)).Must(t)
		if requests := s.webhook.Requests() - before; requests != 2 {
			t.Errorf("%d requests, want the preview's and the update's", requests)
		}
	}
	s.wantTrees(2)
}

func TestFiftyDeclaredBeforeTheInstall(t *testing.T) {
	t.Parallel()
	plant := func(p program) {
		for i := range 50 {
			p.tree(fmt.Sprint("tree-", i))
		}
		pulumi.String("applied").ToStringOutput().ApplyT(func(name string) pulumi.IDOutput { return p.tree(name).ID() })
		var parent pulumi.ResourceState
		check(p.ctx.RegisterComponentResource("test:index:Garden", "garden", &parent))
		p.tree("child", pulumi.Parent(&parent))
	}

	t.Run("component", func(t *testing.T) {
		t.Parallel()
		s := sharedSite(t)
		s.deployLate(func(p program) {
			plant(p)
			p.install()
		})
		s.wantTrees(52)
		all := edges(s.stack.Resources())
		for _, name := range []string{"tree-0", "tree-49", "applied", "child"} {
			s.wantEdges(all, name, s.release())
		}
	})

	// With no edge, only the queue keeps the trees from taking every worker before the install asks for one.
	t.Run("unnamed YAML", func(t *testing.T) {
		t.Parallel()
		s := newSite(t, rig.New(t))
		s.ownsCRDs = true
		s.webhook.Set(rig.Up)
		file := s.manifestFile()
		s.stack.Deploy(s.program(func(p program) {
			plant(p)
			p.configFile(file.ToStringOutput().ApplyT(func(file string) string {
				time.Sleep(4 * time.Second)
				return file
			}).(pulumi.StringOutput))
		})).Must(t)
		s.wantTrees(52)
	})
}

func TestTwoClustersInOneProgram(t *testing.T) {
	t.Parallel()
	east, west := sharedSite(t), newSite(t, rig.New(t))
	west.ownsCRDs = true
	east.meanwhile(east.stack.Deploy, func(p program) {
		for name, s := range map[string]*site{"east": east, "west": west} {
			p := program{s, p.ctx}
			provider := p.provider(name, s.cluster.Kubeconfig)
			p.tree(name+"-oak", provider)
			p.install(provider)
		}
	}, func() {
		// One cluster's outage must not hold the other's tree back.
		west.webhook.Set(rig.Up)
		east.hear(forWebhook)
		rig.Eventually(t, "the western tree", func() bool { return west.cluster.Get(t, west.treePath("west-oak"), nil) })
		east.webhook.Set(rig.Up)
	}).Must(t)
	east.wantTrees(1)
	all := edges(east.stack.Resources())
	east.wantEdges(all, "east-oak", east.release())
	east.wantEdge(all, "west-oak", west.release(), true)
	east.wantEdge(all, "west-oak", east.release(), false)
}

func TestTwoStacksInOneProcess(t *testing.T) {
	t.Parallel()
	with, without := sharedSite(t), sharedSite(t)
	var other sync.WaitGroup
	with.meanwhile(with.stack.Deploy, installAndTree, func() {
		with.hear(forWebhook)
		other.Go(func() {
			if err := without.stack.Deploy(without.program(func(p program) { p.tree("elm") })).Err; err != nil {
				t.Error(err)
			}
		})
		other.Wait()
		with.webhook.Set(rig.Up)
	}).Must(t)
	with.wantEdges(edges(with.stack.Resources()), "oak", with.release())
	without.wantEdges(edges(without.stack.Resources()), "elm")
	without.wantTrees(1)
}

func TestGateForResourcesOfOtherPackages(t *testing.T) {
	t.Parallel()
	s := sharedSite(t)
	s.meanwhile(s.stack.Deploy, func(p program) {
		p.untypedTree("untyped", "v1", readiness.Gate(p.ctx))
		p.install()
	}, s.startWebhookLate).Must(t)
	s.wantTrees(1)
	s.wantEdges(edges(s.stack.Resources()), "untyped", s.release())

	s.webhook.Set(rig.Down)
	s.cluster.Send(t, http.MethodPatch, rig.Webhooks+s.namespace, `[{"op": "add", "path": "/webhooks/0/rules/-", "value":
		{"apiGroups": ["networking.k8s.io"], "apiVersions": ["v1"], "resources": ["ingresses"], "operations": ["CREATE"]}}]`)
	s.stack = s.cluster.Stack(t)
	s.deployLate(func(p program) {
		metadata := p.metadata("web")
		metadata.Annotations = pulumi.StringMap{"pulumi.com/skipAwait": pulumi.String("true")}
		backend := pulumi.Map{"service": pulumi.Map{"name": pulumi.String("web"), "port": pulumi.Map{"number": pulumi.Int(80)}}}
		p.builtin("networking.k8s.io/v1:Ingress", "web", pulumi.Map{"metadata": metadata, "spec": pulumi.Map{"defaultBackend": backend}}, readiness.Gate(p.ctx))
	})
	if !s.cluster.Get(t, "/apis/networking.k8s.io/v1/namespaces/"+s.namespace+"/ingresses/web", nil) {
		t.Error("the Ingress is missing")
	}
}

func TestWaitForReadyShowsTheStatus(t *testing.T) {
	t.Parallel()
	s := sharedSite(t)
	body := func(p program) {
		p.install()
		p.ctx.Export("row", p.tree("oak", readiness.WaitForReady()).Status.Row())
	}
	result := s.meanwhile(s.stack.Deploy, body, func() {
		s.startWebhookLate()
		rig.Eventually(t, "the tree", func() bool { return s.cluster.Get(t, s.treePath("oak"), nil) })
		s.cluster.Send(t, http.MethodPatch, s.treePath("oak/status"), `{"status": {"conditions": [{"type": "Ready", "status": "False"}]}}`)
		s.hear("Ready=False")
		s.cluster.Send(t, http.MethodPatch, s.treePath("oak/status"), `{"status": {"row": 7, "conditions": [{"type": "Ready", "status": "True"}]}}`)
	}).Must(t)
	if row := result.Outputs["row"].Value; row != 7.0 {
		t.Errorf("the program saw the row %v, want 7", row)
	}
	s.wantNoChanges(body)
}
