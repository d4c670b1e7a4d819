package scenarios

import (
	"strings"

	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

func upgradeAddsAFieldAndAVersion(s *site) {
	first := program{
		from("chart-folder1", "Folder", "folder", nil),
		from("chart-folder1", "folder/v1/Sheet", "old", object{"spec": object{"size": 1}}),
	}
	second := program{
		from("chart-folder2", "Folder", "folder", nil),
		from("chart-folder2", "folder/v1/Sheet", "old", object{"spec": object{"colour": "red"}}),
		from("chart-folder2", "folder/v2/Sheet", "new", object{"spec": object{"colour": "red"}}),
	}
	s.run(deploy, first...).Must(s)
	survives := s.bystander("folder.example.test", "Sheet", `{"size": 2}`)

	s.deployInPlace(second...)
	s.wantPrinted("red red", "get", "sheets.v2.folder.example.test", "-o", "jsonpath={.items[*].spec.colour}")
	s.run(refresh).Must(s)
	s.wantNoChanges(second...)

	// Even with no preview, the refusal comes before any CRD goes back.
	s.wantFailure(s.run(up, first...), "runs chart folder 2.0.0", "downgrade it to 1.0.0")
	s.wantPrinted("v1 v2", "get", "crd", "sheets.folder.example.test", "-o", "jsonpath={.spec.versions[*].name}")
	if !s.inPulumi() {
		// Terraform plans the configuration before it destroys, so that must be one that it takes.
		s.wantNoChanges(second...)
	}
	s.run(destroy).Must(s)
	survives()
}

func crdsOutliveARelease(s *site) {
	s.stack.Parallel = 1
	in := func(namespace string) declaration {
		return from("chart-bare", "Bare", "bare", object{"colour": "blue", "helmOptions": object{"namespace": namespace}})
	}
	s.run(up, handKept("bare:index:Bare", "bare", s.publish("chart-bare", "1.0.0"), "1.0.0")...).Must(s)
	survives := s.bystander("bare.example.test", "Stone", "null")
	s.wantFailure(s.run(up, in(s.namespace)), either(s, "Run one update with the old namespace first", "belongs to the Helm release default/bare"))
	survives()
	s.deployInPlace(in("default"))
	survives()

	if moved := s.run(deploy, in(s.namespace)).Must(s); moved.Changes["replace"] != 1 {
		s.Errorf("changes: %v", moved.Changes)
	}
	survives()
	if got, want := s.live(rig.CRDs + "stones.bare.example.test").Labels["made-by"], s.namespace+"."+s.releaseName()+".blue"; got != want {
		s.Errorf("the CRD was rendered for %q, want %q", got, want)
	}
	s.wantNoChanges(in(s.namespace))
	s.run(destroy).Must(s)
	survives()
}

func crdsPassFromReleaseToRelease(first *site) {
	named := func(name string, deleteCRDs bool) declaration {
		return from("chart-annotated", "Annotated", name, object{"helmOptions": object{"deleteCrds": deleteCRDs}})
	}
	second := first.neighbour()
	first.run(up, named("first", false)).Must(first)
	survives := first.bystander("annotated.example.test", "Note", "null")

	second.wantFailure(second.run(up, named("second", false)), "belongs to the Helm release default/first")
	first.run(destroy).Must(first)
	survives()

	second.run(deploy, named("second", true)).Must(second)
	survives()
	second.wantNoChanges(named("second", true))
	second.run(destroy).Must(second)
	second.wantGone(rig.CRDs + "notes.annotated.example.test")
}

func crdsAlone(s *site) {
	with := func(deleteCRDs bool) program {
		return program{
			from("crds-alone", "alone/v1/Peg", "peg", object{"spec": object{"size": 1}}),
			from("crds-alone", "CRDs", "crds", object{"deleteCrds": deleteCRDs}),
		}
	}
	s.run(deploy, with(true)...).Must(s)
	s.run(destroy).Must(s)
	s.wantGone(rig.CRDs + "pegs.alone.example.test")

	s.cluster.Apply(s, strings.Replace(fixtureText("crds-alone/crd.yaml"), "size: {type: integer}", "{}", 1))
	survives := s.bystander("alone.example.test", "Peg", "{}")
	s.run(deploy, with(true)...).Must(s)
	// Taking the option back must not count as removing the CRD from the program.
	s.run(up, with(false)...).Must(s)
	s.wantNoChanges(with(false)...)
	s.run(destroy).Must(s)
	survives()
}

// The chart's switch leaves its CRD out when it is on.
func skippedCRDIsLeftAlone(s *site) {
	const crd = rig.CRDs + "latches.skipped.example.test"
	s.cluster.Apply(s, s.helm("template", fixture("chart-skipped/chart"), "--show-only=templates/crd.yaml"))
	s.run(deploy, from("chart-skipped", "Skipped", "skipped", object{"crds": object{"skip": true}})).Must(s)
	if owner := s.live(crd).Annotations["meta.helm.sh/release-name"]; owner != "" {
		s.Errorf("the CRD went to the release %s", owner)
	}
	s.run(deploy, from("chart-skipped", "Skipped", "skipped", nil)).Must(s)
	if owner := s.live(crd).Annotations["meta.helm.sh/release-name"]; owner != "skipped" {
		s.Errorf("switched on, the CRD belongs to %q", owner)
	}
}

func awkwardNames(s *site) {
	spec, promise := object{"pulumiField": "a", "withSpace": true}, "default/v1/Promise"
	switch s.front.name {
	case "typescript":
		spec, promise = object{"pulumi": "a", "with space": true}, "default_/v1/Promise"
	case "opentofu", "terraform":
		spec = object{"pulumi": "a", "with space": true}
	case "python":
		spec = object{"pulumi_field": "a", "with_space": true}
	}
	p := program{
		from("awkward", "pulumi/v1/Object", "object", object{"metadata": s.metadata("object"), "spec": spec}),
		from("awkward", promise, "promise", object{"metadata": s.metadata("promise"), "results": []string{}}),
		from("awkward", "CRDs", "crds", nil),
	}
	s.run(deploy, p...).Must(s)
	s.wantNoChanges(p...)
	s.wantPrinted(`{"class":"*/","pulumi":"a","with space":true}`, "get", "objects.pulumi.example.com", "object", "-n", s.namespace, "-o", "jsonpath={.spec}")
	s.run(destroy).Must(s)
	s.live(rig.CRDs + "objects.pulumi.example.com")
}
