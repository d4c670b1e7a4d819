package scenarios

import (
	"net/http"
	"slices"

	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

func componentGivesTheEdge(s *site) {
	p := program{s.tree("oak"), s.operator()}
	s.deployLate(p...)
	s.wantNoChanges(p...)
	s.edges().wantExactly("oak", s.release())

	// The release is about to change, so today's webhook has no say in the preview.
	s.webhook.Deny("the old operator")
	s.webhookValues["timeoutSeconds"] = 7
	s.run(preview, s.operator(), s.tree("elm")).Must(s)
	s.webhook.Deny("")

	s.run(destroy).Must(s)
	s.wantTrees(0)
	if admitted := s.webhook.Admitted(); !slices.ContainsFunc(admitted, func(a rig.Admission) bool { return a.Operation == "DELETE" }) {
		s.Errorf("the operator was gone before its tree: %v", admitted)
	}
}

func configFileGivesTheEdge(token string) func(*site) {
	return func(s *site) {
		s.wantEdgeTo(fromStock(token, "operator", object{"file": s.manifestFile(), "skipAwait": true}))
	}
}

func chartGivesTheEdge(s *site) {
	s.wantEdgeTo(fromStock("helm.sh/v4:Chart", s.namespace, object{
		"chart": rig.OrchardChart(), "namespace": s.namespace, "skipAwait": true,
		"values": object{"crds": object{"enabled": false}, "webhook": s.webhookValues},
	}))
}

// wantEdgeTo names an install that is not the SDK's own.
func (s *site) wantEdgeTo(install declaration) {
	install.Installs = "orchard"
	s.deployLate(s.tree("oak"), install)
	s.wantTrees(1)
	destroyed := s.run(destroy).Must(s).Output
	s.wantOrder(destroyed, [2]string{":Tree oak", "deleted"}, [2]string{":Deployment", "deleting"})
	s.wantOrder(destroyed, [2]string{":Tree oak", "deleted"}, [2]string{":ValidatingWebhookConfiguration", "deleting"})
}

func operatorComesFromAnotherStack(s *site) {
	s.neighbour().run(deploy, s.operator()).Must(s)
	s.awaitWebhookInUse()
	s.deployLate(s.tree("oak"))
	s.wantTrees(1)
	s.edges().wantExactly("oak")
}

func readyOperatorCostsNoRequest(s *site) {
	s.installByHand()
	s.webhook.Set(rig.Up)
	for _, tree := range []declaration{s.untypedTree("control", "v1").retained(), s.tree("oak")} {
		before := s.webhook.Requests()
		s.run(deploy, tree).Must(s)
		if requests := s.webhook.Requests() - before; requests != either(s, 2, 1) {
			s.Errorf("%d requests, want the update's, and in Pulumi the preview's", requests)
		}
	}
	s.wantTrees(2)
}

// garden has fifty trees, one more from a callback, and one more below a component.
func (s *site) garden() program {
	return append(s.trees(50), s.tree("applied").with(func(d *declaration) { d.InApply = true }),
		declaration{Form: component, Type: "test:index:Garden", Name: "garden"}, s.tree("child").under("garden"))
}

func fiftyBeforeTheComponent(s *site) {
	s.deployLate(append(s.garden(), s.operator())...)
	s.wantTrees(52)
	all := s.edges()
	for _, name := range []string{"tree-0", "tree-49", "applied", "child"} {
		all.wantExactly(name, s.release())
	}
}

// With no edge, only the queue keeps the trees from taking every worker before the install asks for one.
func fiftyBeforeAnUnnamedInstall(s *site) {
	s.ownsCRDs = true
	s.webhook.Set(rig.Up)
	s.run(deploy, append(s.garden(), fromStock("yaml/v2:ConfigFile", "operator", object{"file": slowly(s.manifestFile()), "skipAwait": true}))...).Must(s)
	s.wantTrees(52)
}

func twoClustersInOneProgram(east *site) {
	west := newSite(east.T, east.front, rig.New(east))
	west.ownsCRDs = true
	var p program
	for name, s := range map[string]*site{"east": east, "west": west} {
		p = append(p, provider(name, object{"kubeconfig": s.cluster.Kubeconfig}), s.tree(name+"-oak").on(name), s.operator().on(name))
	}
	east.meanwhile(deploy, p, func() {
		// One cluster's outage must not hold the other's tree back.
		west.webhook.Set(rig.Up)
		east.hear(forWebhook)
		east.until("the western tree", func() bool { return west.cluster.Get(east, west.treePath("west-oak"), nil) })
		east.webhook.Set(rig.Up)
	}).Must(east)
	east.wantTrees(1)
	all := east.edges()
	all.wantExactly("east-oak", east.release())
	all.want("west-oak", west.release(), true)
	all.want("west-oak", east.release(), false)
}

func twoStacksInOneProcess(with *site) {
	without := with.neighbour()
	with.meanwhile(deploy, with.operatorAndOak(), func() {
		with.hear(forWebhook)
		without.run(deploy, without.tree("elm")).Must(with)
		with.webhook.Set(rig.Up)
	}).Must(with)
	with.edges().wantExactly("oak", with.release())
	without.edges().wantExactly("elm")
	without.wantTrees(1)
}

func gateForOtherPackages(s *site) {
	s.deployLate(s.untypedTree("untyped", "v1").gatedBy("orchard"), s.operator())
	s.wantTrees(1)
	s.edges().wantExactly("untyped", s.release())

	s.webhook.Set(rig.Down)
	s.cluster.Send(s, http.MethodPatch, rig.Webhooks+s.namespace, `[{"op": "add", "path": "/webhooks/0/rules/-", "value":
		{"apiGroups": ["networking.k8s.io"], "apiVersions": ["v1"], "resources": ["ingresses"], "operations": ["CREATE"]}}]`)
	s.stack = s.cluster.Stack(s)
	s.deployLate(fromStock("networking.k8s.io/v1:Ingress", "web", object{
		"metadata": object{"name": "web", "namespace": s.namespace, "annotations": object{"pulumi.com/skipAwait": "true"}},
		"spec":     object{"defaultBackend": object{"service": object{"name": "web", "port": object{"number": 80}}}},
	}).gatedBy("orchard"))
	s.live("/apis/networking.k8s.io/v1/namespaces/" + s.namespace + "/ingresses/web")
}

// sign is a tree that shows the row in the oak's status.
func (s *site) sign() declaration {
	return from("orchard", "orchard/v1/Tree", "sign", object{"metadata": s.metadata("sign"), "spec": object{"species": "Pear", "tags": object{"row": outputOf("oak", "status.row")}}})
}

func waitForACondition(s *site) {
	p := program{
		s.operator(), s.tree("oak").with(func(d *declaration) { d.WaitFor = "Ready" }),
		s.sign(),
	}
	s.meanwhile(deploy, p, func() {
		s.startWebhookLate()
		s.until("the tree", func() bool { return s.cluster.Get(s, s.treePath("oak"), nil) })
		s.cluster.Send(s, http.MethodPatch, s.treePath("oak/status"), `{"status": {"conditions": [{"type": "Ready", "status": "False"}]}}`)
		s.hear("Ready=False")
		s.cluster.Send(s, http.MethodPatch, s.treePath("oak/status"), `{"status": {"row": 7, "conditions": [{"type": "Ready", "status": "True"}]}}`)
	}).Must(s)
	s.wantPrinted("7", "get", "tree", "sign", "-n", s.namespace, "-o", "jsonpath={.spec.tags.row}")
	s.wantNoChanges(p...)
}
