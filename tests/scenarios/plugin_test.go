package scenarios

import (
	"net/http"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/auto"

	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

// stackChangesItsLanguage starts from the site's front, and goes through every other and back.
func stackChangesItsLanguage(s *site) {
	s.ownsCRDs = true
	s.webhook.Set(rig.Up)
	p := append(s.operatorAndOak(), from("chart-folder1", "Folder", "folder", nil), from("crds-alone", "CRDs", "crds", nil))
	s.run(up, p...).Must(s)
	uid := s.live(s.treePath("oak")).UID
	for _, s.front = range append(slices.Clone(fronts[1:]), fronts[0]) {
		rig.Need(s, s.front.needs...)
		if result := s.run(deploy, p...).Must(s); len(result.Changes) > 0 {
			s.Fatalf("the move to %s changed %v:\n%s", s.front.name, result.Changes, result.Output)
		}
		s.edges().wantExactly("oak", s.release())
	}
	s.wantPrinted("secret/sh.helm.release.v1."+s.namespace+".v1\n", "get", "secrets", "-n", s.namespace, "-o", "name")
	if s.live(s.treePath("oak")).UID != uid {
		s.Error("the tree was replaced")
	}
}

// An SDK from the first schemas registered its kinds straight with the Kubernetes provider.
func bareKindMovesToThePackage(s *site) {
	tree := s.tree("oak")
	bareTree := declaration{Form: bare, Type: "kubernetes:orchard.example.com/v1:Tree", Name: "oak", Args: tree.Args}
	runGo(s, up, program{bareTree}).Must(s)
	uid := s.live(s.treePath("oak")).UID
	if result := s.run(deploy, tree).Must(s); len(result.Changes) > 0 || s.live(s.treePath("oak")).UID != uid {
		s.Errorf("changes: %v\n%s", result.Changes, result.Output)
	}
	// The plugin answers with a custom resource where the engine expects a component. Nothing promises that this works.
	var types []string
	for _, r := range s.stack.Resources() {
		if r.URN.Name() == "oak" {
			types = append(types, string(r.URN.QualifiedType()))
		}
	}
	if !slices.Equal(types, []string{bareTree.Type}) {
		s.Errorf("the state has the tree as %q", types)
	}
}

func patchLeavesTheRest(s *site) {
	s.cluster.Send(s, http.MethodPost, strings.TrimSuffix(s.treePath(""), "/"),
		`{"apiVersion": "orchard.example.com/v1", "kind": "Tree", "metadata": {"name": "theirs"}, "spec": {"species": "Pear", "netted": true}}`)
	patch := func(height int) declaration {
		return from("orchard", "orchard/v1/TreePatch", "theirs", object{"metadata": s.metadata("theirs"), "spec": object{"height": height}})
	}
	for _, height := range []int{5, 6} {
		s.run(deploy, patch(height)).Must(s)
		s.wantHeight("theirs", height)
	}
	s.run(refresh).Must(s)
	s.wantNoChanges(patch(6))
	s.run(destroy).Must(s)
	s.wantPrinted("Pear true", "get", "tree", "theirs", "-n", s.namespace, "-o", "jsonpath={.spec.species} {.spec.netted}")
}

func waitForAField(s *site) {
	p := program{s.tree("oak").with(func(d *declaration) { d.WaitForField = object{"status.row": 7} }), s.sign()}
	s.meanwhile(up, p, func() {
		s.until("the tree", func() bool { return s.cluster.Get(s, s.treePath("oak"), nil) })
		s.cluster.Send(s, http.MethodPatch, s.treePath("oak/status"), `{"status": {"row": 3}}`)
		s.hear("{.status.row}=7")
		s.cluster.Send(s, http.MethodPatch, s.treePath("oak/status"), `{"status": {"row": 7}}`)
	}).Must(s)
	s.wantPrinted("7", "get", "tree", "sign", "-n", s.namespace, "-o", "jsonpath={.spec.tags.row}")
}

func objectIsImported(s *site) {
	s.cluster.Send(s, http.MethodPost, strings.TrimSuffix(s.treePath(""), "/"),
		`{"apiVersion": "orchard.example.com/v1", "kind": "Tree", "metadata": {"name": "oak"}, "spec": {"species": "Pear", "height": 100}}`)
	uid := s.live(s.treePath("oak")).UID
	result := s.run(up, s.tree("oak").with(func(d *declaration) { d.Import = s.namespace + "/oak" })).Must(s)
	if s.wantSaid(result, "imported"); s.live(s.treePath("oak")).UID != uid {
		s.Error("the tree was replaced")
	}
}

func defaultProvidersAreDisabled(s *site) {
	check(s.stack.Auto.SetConfig(s.Context(), "pulumi:disable-default-providers", auto.ConfigValue{Value: `["*"]`}))
	p := program{provider("cluster", object{"kubeconfig": s.cluster.Kubeconfig}), s.operator().on("cluster"), s.tree("oak").on("cluster")}
	if s.front.name != "go" {
		p = append(program{from("orchard", "Provider", "plugin", nil)}, p...)
	}
	s.deployLate(p...)
	s.edges().wantExactly("oak", s.release())
}

// The trees wait for a component whose own trees are behind them in the program.
func dependantsKeepNobodyOut(s *site) {
	p := program{{Form: component, Type: "test:index:Garden", Name: "garden"}}
	for _, tree := range s.trees(20) {
		if len(p) <= 10 {
			tree.Parent, tree.Args["spec"] = "garden", object{"species": slowly("Pear")}
		} else {
			tree.DependsOn = []string{"garden"}
			// Pulumi's Go SDK adds a child to its parent in the background, so a dependant that follows at once may find none.
			tree.AfterAPause = s.front.name == "go" && len(p) == 11
		}
		p = append(p, tree)
	}
	s.run(up, p...).Must(s)
	s.wantTrees(20)
	s.edges().want("tree-19", "tree-0", true)
}

// In the plugin, SDKs of two names are two processes.
func twoPackagesRace(s *site) {
	named := func(name string, fields ...string) declaration {
		return s.crdsOf(config.Config{Name: name}, s.kettles(fields...)).crds(nil).with(func(d *declaration) { d.Name = name })
	}
	p := program{named("newer", "litres", "colour"), named("older", "litres")}
	for range 2 {
		s.run(up, p...).Must(s)
		s.wantFields("colour")
		s.run(destroy).Must(s)
		s.cluster.Kubectl(s, "delete", "crd", "kettles."+s.group())
		p[0], p[1] = p[1], p[0]
	}
}

// The first run finds the tree's kind missing, and the second finds the component in the state.
func slowlyDeclaredInstallGivesTheEdge(s *site) {
	sdk := s.chart("1.0.0", files{"crds/k.yaml": s.kettles("litres")})
	for range 2 {
		s.run(up, sdk.kettle("own", "v1", object{"litres": "1"}), sdk.plain().with(func(d *declaration) { d.AfterAPause = true })).Must(s)
		s.edges().want("own", "tea-helm", true)
	}
}

func dependsOnAnEnclosingComponent(s *site) {
	s.installByHand()
	s.webhook.Set(rig.Up)
	group := func(name, parent string) declaration {
		return declaration{Form: component, Type: "test:index:Group", Name: name, Parent: parent}
	}
	oak := s.tree("oak").after("outer").with(func(d *declaration) { d.Parent = "inner" })
	result := s.run(up, group("outer", ""), group("inner", "outer"), oak)
	if s.front.name == "python" {
		// As for any other resource there.
		s.wantFailure(result, "circular dependency")
		return
	}
	result.Must(s)
	s.wantTrees(1)
}
