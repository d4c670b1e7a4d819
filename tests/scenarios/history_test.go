package scenarios

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

func (s *site) keptChart(version string, fields ...string) tea {
	return s.chart(version, files{"templates/k.yaml": kept(s.kettles(fields...))})
}

func releaseMovesAfterAnyHistory(s *site) {
	sdk := s.keptChart("1.0.0", "colour")
	s.run(up, sdk.plain()).Must(s)
	survives := s.theirKettle()
	s.run(destroy).Must(s)
	s.run(up, sdk.plain()).Must(s)
	elsewhere := s.cluster.Namespace(s)
	for _, place := range []object{{"namespace": elsewhere}, {"namespace": elsewhere, "name": "other"}, {"name": "tea"}} {
		if moved := s.run(deploy, sdk.install(nil, place)).Must(s); moved.Changes["replace"] != 1 {
			s.Errorf("to %v: %v", place, moved.Changes)
		}
	}
	s.wantNoChanges(sdk.plain())
	survives()

	s.helm("install", "theirs", s.chart("1.0.0", nil).dir, "-n", s.namespace)
	s.refused(program{sdk.install(nil, object{"name": "theirs"})}, "has another release there")
	s.live(s.notePath())
}

func hookNamed(name, events string) string {
	return "{apiVersion: v1, kind: ConfigMap, metadata: {name: " + name + `, annotations: {helm.sh/hook: "` + events + `"}}}`
}

func (s *site) configMapPath(name string) string {
	return "/api/v1/namespaces/" + s.namespace + "/configmaps/" + name
}

func uninstallHooksRefuseAMove(s *site) {
	sdk := s.chart("1.0.0", files{"templates/wipe.yaml": hookNamed("wipe", "pre-delete")})
	s.run(up, sdk.plain()).Must(s)
	s.refused(program{sdk.install(nil, object{"name": "other"})}, "uninstall hooks", "ConfigMap wipe")
	if !s.inPulumi() {
		// To a provider, a module with a new name is a destroy and an install.
		s.wantGone(s.configMapPath("wipe"))
		return
	}
	renamed := sdk.plain().with(func(d *declaration) { d.Name = "chai" })
	s.refused(program{renamed}, "may wipe its data: ConfigMap wipe", `the alias "tea"`)
	s.run(up, renamed, sdk.plain()).Must(s)
	s.wantGone(s.configMapPath("wipe"))
}

func upgradeByHelmIsNotUndone(s *site) {
	first, second := s.keptChart("1.0.0", "litres"), s.keptChart("2.0.0", "litres", "colour")
	s.run(up, first.install(object{"note": secret("a-secret")}, nil)).Must(s)
	s.helm("upgrade", "tea", second.dir, "-n", s.namespace, "--reuse-values", "--server-side=false")
	survives := s.theirKettle()
	for _, s.stack.RefreshFirst = range []bool{false, true} {
		s.wantFailure(s.run(up, first.install(object{"note": secret("a-secret")}, nil)), "runs chart tea 2.0.0")
	}
	s.run(refresh).Must(s)
	s.wantKeptSecret("a-secret")
	survives()

	// A new install behind the stack's back has the very revision that the state knows.
	other := s.neighbour()
	plain := other.chart("1.0.0", nil).plain()
	other.run(up, plain).Must(s)
	other.helm("uninstall", "tea", "-n", other.namespace)
	other.helm("install", "tea", other.chart("2.0.0", nil).dir, "-n", other.namespace)
	other.stack.RefreshFirst = true
	other.wantFailure(other.run(up, plain), "runs chart tea 2.0.0")
}

func releaseIsAdoptedFromHelm(s *site) {
	sdk := s.chart("1.0.0", files{"templates/k.yaml": s.kettles("colour"), "templates/once.yaml": hookNamed("once", "post-install")})
	s.helm("install", "tea", sdk.dir, "-n", s.namespace, "--set", "note=a-secret", "--server-side=false")
	survives, note, once := s.theirKettle(), s.live(s.notePath()).UID, s.live(s.configMapPath("once")).UID
	values, adopt := object{"note": secret("a-secret")}, object{"adoptRelease": true}

	s.refused(program{sdk.install(values, nil)}, "already has the Helm release", s.front.spell("adoptRelease"))
	s.wantFailure(s.run(up, sdk.install(nil, adopt)), "would lose them: note")
	s.settle(sdk.install(values, adopt))
	s.wantKeptSecret("a-secret")
	s.run(refresh).Must(s)
	s.wantKeptSecret("a-secret")
	if !s.inPulumi() {
		// Terraform saves that the option has gone, and leaves the release alone.
		if output := s.run(up, sdk.install(values, nil)).Must(s).Output; strings.Contains(output, "helm_release.this: Modifying") {
			s.Errorf("the release was upgraded:\n%s", output)
		}
	}
	s.wantNoChanges(sdk.install(values, nil))
	if s.live(s.notePath()).UID != note || s.live(s.configMapPath("once")).UID != once {
		s.Error("the release was installed again")
	}
	s.run(destroy).Must(s)
	s.wantGone(s.notePath())
	survives()
}

func releaseIsAdoptedFromTheStack(s *site) {
	sdk := s.chart("1.0.0", files{"templates/k.yaml": s.kettles("colour")})
	s.run(up, fromStock("helm.sh/v3:Release", "operator", object{"chart": sdk.dir, "namespace": s.namespace})).Must(s)
	survives, name := s.theirKettle(), s.releaseName()
	note := s.live(s.configMapPath(name)).UID
	s.wantFailure(s.run(up, s.chart("1.0.0", nil).install(nil, object{"adoptRelease": true, "name": "operator"})), "but the stack has "+s.namespace+"/"+name)
	s.deployInPlace(sdk.install(nil, object{"adoptRelease": true}))
	s.wantNoChanges(sdk.plain())
	if s.releaseName() != name || s.live(s.configMapPath(name)).UID != note {
		s.Error("the release was installed again")
	}
	s.run(destroy).Must(s)
	survives()
}

func protectedUnderARenamedParent(s *site) {
	under := func(parent, former, version string, fields ...string) program {
		install := s.chart(version, files{"crds/k.yaml": s.kettles(fields...)}).plain().under(parent)
		install.Name, install.Protect = parent+"-tea", true
		return program{{Form: component, Type: "test:index:Kitchen", Name: parent, FormerName: former}, install}
	}
	s.run(up, under("old", "", "1.0.0", "litres")...).Must(s)
	s.run(up, under("old", "", "2.0.0", "litres", "colour")...).Must(s)
	survives := s.theirKettle()
	s.wantFailure(s.run(preview, under("new", "old", "1.0.0", "litres")...), "runs chart tea 2.0.0")
	s.settle(under("new", "old", "3.0.0", "spout", "colour")...)
	if s.wantFields("spout"); s.releaseName() != "old-tea" {
		s.Errorf("the release is now %s", s.releaseName())
	}
	survives()
}

func emptiedClusterComesUp(s *site) {
	sdk := s.chart("1.0.0", files{"crds/k.yaml": s.kettles("litres")})
	p := program{sdk.plain(), sdk.kettle("own", "v1", object{"litres": "1"})}
	empty := func() {
		s.helm("uninstall", "tea", "-n", s.namespace)
		s.cluster.Kubectl(s, "delete", "crd", "kettles."+s.group())
	}
	s.run(up, p...).Must(s)
	empty()
	s.stack.RefreshFirst = true
	s.settle(p...)
	s.live(s.kettlePath("own"))
	s.live(s.notePath())
	if !s.inPulumi() {
		return // Terraform always refreshes.
	}

	empty()
	s.stack.RefreshFirst = false
	s.wantFailure(s.run(up, p...), "`pulumi up --refresh` installs it again")
}

func installRecovers(shared *site) {
	// No pod runs here, so Helm waits for this one for ever.
	const slow = `{{ if .Values.extras }}{apiVersion: v1, kind: Pod, metadata: {name: slow}, spec: {containers: [{name: a, image: a}]}}{{ end }}`
	chart := func(s *site) tea {
		return s.chart("1.0.0", files{"templates/k.yaml": kept(s.kettles("litres")), "templates/slow.yaml": slow, "templates/once.yaml": hookNamed("once", "post-install")})
	}
	kill := func(s *site, install declaration) {
		s.meanwhile(up, program{install}, func() {
			s.until("the pod", func() bool { return s.cluster.Get(s, "/api/v1/namespaces/"+s.namespace+"/pods/slow", nil) })
			s.kill()
		})
	}
	shared.subtest("timeout", func(s *site) {
		sdk := chart(s)
		s.wantFailure(s.run(up, sdk.install(object{"extras": true}, object{"timeout": 1})), "failed to become available")
		s.wantSaid(s.settle(sdk.plain()), "does not run its post-install hooks")
	})
	shared.subtest("killed install", func(s *site) {
		sdk := chart(s)
		kill(s, sdk.install(object{"extras": true}, nil))
		s.settle(sdk.plain())
		s.live(s.configMapPath("once"))
	})
	shared.subtest("killed upgrade", func(s *site) {
		sdk := chart(s)
		s.run(up, sdk.plain()).Must(s)
		kill(s, sdk.install(object{"extras": true}, nil))
		s.wantFailure(s.run(up, sdk.install(object{"note": "b"}, nil)), "`helm rollback tea 1 --namespace "+s.namespace+"`")
		s.helm("rollback", "tea", "1", "--namespace", s.namespace)
		s.settle(sdk.install(object{"note": "b"}, nil))
	})
}

func chartWaitsForAnotherOperator(s *site) {
	s.installByHand()
	sdk := s.chart("1.0.0", files{
		"templates/tree.yaml": "apiVersion: orchard.example.com/v1\nkind: Tree\nmetadata: {name: oak}\nspec: {species: Pear}",
		"templates/once.yaml": hookNamed("once", "post-install"),
	})
	impatient := sdk.plain().with(func(d *declaration) { d.Deadline = "2s" })
	s.wantFailure(s.run(up, impatient), "gave up waiting for the admission webhook")
	install := sdk.install(object{"note": secret("a-secret")}, nil)
	s.deployLate(install)
	s.live(s.configMapPath("once"))
	s.wantPrinted("secret/sh.helm.release.v1.tea.v1\n", "get", "secrets", "-n", s.namespace, "-o", "name")
	s.wantNoChanges(install)
	s.run(destroy).Must(s)
	s.wantTrees(0)
}

func providerThatCannotInstall(s *site) {
	sdk := s.chart("1.0.0", nil)
	s.wantFailure(s.run(up, provider("files", object{"renderYamlToDirectory": s.TempDir(), "kubeconfig": ""}), sdk.plain().on("files")), "renderYamlToDirectory", "helm.sh/v4 Chart")
	// The Kubernetes packages of the other fronts ask for a provider that has this option.
	if s.front.name == "go" {
		s.wantFailure(s.run(up, sdk.install(nil, object{"takeOwnership": true})), "needs Kubernetes provider 4.33.0")
	}
	s.wantGone(s.notePath())
}

func unreachableClusterPassesAPreview(s *site) {
	// The site's webhook is down, so its port refuses connections.
	kubeconfig := filepath.Join(s.TempDir(), "kubeconfig")
	check(os.WriteFile(kubeconfig, []byte(strings.ReplaceAll(string(must(os.ReadFile(s.cluster.Kubeconfig))), s.cluster.URL, s.webhook.URL)), 0o600))
	sdk := s.chart("1.0.0", files{"crds/k.yaml": s.kettles("litres")})
	p := program{provider("gone", object{"kubeconfig": kubeconfig}), sdk.plain().on("gone")}
	s.run(preview, p...).Must(s)
	s.wantFailure(s.run(up, p...), "cannot look up")

	// An unknown switch leaves the decision to the update too, and what the last run wrote stays in the program.
	other := s.neighbour()
	sdk = other.chart("1.0.0", files{"crds/k.yaml": other.kettles("litres")})
	other.run(up, sdk.plain()).Must(s)
	if result := other.run(preview, sdk.install(nil, either(s, object{"description": unknown()}, object{"overwriteCrds": []any{unknown()}}))).Must(s); len(result.Changes) != 1 || result.Changes["update"] != 1 {
		s.Errorf("changes: %v\n%s", result.Changes, result.Output)
	}
}

func objectMovesToAnotherVersion(s *site) {
	sdk := s.crdsOnly("1.0.0", s.kettles("litres"))
	s.run(up, sdk.crds(nil), sdk.kettle("own", "v1beta1", object{"litres": "1"})).Must(s)
	uid := s.live(s.kettlePath("own")).UID
	for _, version := range []string{"v1", "v1beta1"} {
		if s.deployInPlace(sdk.crds(nil), sdk.kettle("own", version, object{"litres": "1"})); s.live(s.kettlePath("own")).UID != uid {
			s.Fatalf("the move to %s replaced the object", version)
		}
	}
}

func previewTellsTheTruth(s *site) {
	s.webhook.Set(rig.Up)
	sign := fromStock("core/v1:ConfigMap", "sign", object{"metadata": s.metadata("sign"), "data": object{"uid": outputOf("oak", "metadata.uid")}})
	sign.Protect = true
	s.run(up, s.operator(), s.tree("oak"), sign).Must(s)
	scaled := s.operator()
	scaled.Args["replicaCount"] = 2
	wantUpdates := func(count int, p ...declaration) {
		s.Helper()
		if result := s.run(preview, p...).Must(s); len(result.Changes) != 1 || result.Changes["update"] != count {
			s.Errorf("changes: %v\n%s", result.Changes, result.Output)
		}
	}
	wantUpdates(1, scaled, s.tree("oak"), sign)
	wantUpdates(2, scaled, s.treeOfHeight("oak", 200), sign)
	s.wantFailure(s.run(preview, scaled, s.tree("oak"), sign, s.treeOfHeight("invalid", -1)), "greater than or equal to 0")
	// The webhook changes, but the tree does not, so the engine will not try it.
	s.webhookValues["timeoutSeconds"] = 5
	wantUpdates(1, s.operator(), s.tree("oak"), sign)
}

func dependsOnAComponent(s *site) {
	after := func(name, component string) declaration {
		return fromStock("core/v1:ConfigMap", name, object{"metadata": s.metadata(name)}).after(component)
	}
	p := program{s.crdsOnly("1.0.0", s.kettles("litres")).crds(nil), after("late", "crds"), s.chart("1.0.0", nil).plain(), after("later", "tea")}
	output := s.run(up, p...).Must(s).Output
	s.wantOrder(output, [2]string{"crds-kettles", "created"}, [2]string{"ConfigMap late ", "creating"})
	// Pulumi saves a dependency on a plugin's component as one on the component, and a dependency on any other as one on its children.
	s.edges().want("later", "tea-helm", s.front.name == "go" || !s.inPulumi())
	s.wantOrder(output, [2]string{"Release tea-helm", "created"}, [2]string{"ConfigMap later ", "creating"})
	s.wantNoChanges(p...)
	s.wantOrder(s.run(destroy).Must(s).Output, [2]string{"ConfigMap later ", "deleted"}, [2]string{"Release tea-helm", "deleting"})
}

func secretInACRD(shared *site) {
	for name, annotation := range map[string]string{"hook": "helm.sh/hook: pre-install", "template": "helm.sh/resource-policy: keep"} {
		shared.subtest(name, func(s *site) {
			crd := withMetadata(s.kettles("litres"), `annotations: {note: "{{ .Values.note }}", `+annotation+"}")
			for _, version := range []string{"1.0.0", "2.0.0"} {
				s.settle(s.chart(version, files{"templates/k.yaml": crd}).install(object{"note": secret("a-secret")}, nil))
				s.wantKeptSecret("a-secret")
			}
			s.run(refresh).Must(s)
			s.wantKeptSecret("a-secret")
		})
	}
}

func gateOnAPatch(s *site) {
	s.cluster.Send(s, http.MethodPost, "/api/v1/namespaces/"+s.namespace+"/configmaps", `{"metadata": {"name": "theirs"}}`)
	result := s.run(up, fromStock("core/v1:ConfigMapPatch", "theirs", object{"metadata": s.metadata("theirs"), "data": object{"a": "b"}}).gatedBy("orchard")).Must(s)
	if strings.Contains(result.Output, forCRD) {
		s.Errorf("it waited for a CRD:\n%s", result.Output)
	}
}
