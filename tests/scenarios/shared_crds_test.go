package scenarios

import (
	"encoding/base64"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

func newerCRDStays(s *site) {
	s.cluster.Apply(s, s.kettles("litres", "colour"))
	survives := s.theirKettle()
	folder, alone := s.chart("1.0.0", files{"crds/k.yaml": s.kettles("litres")}), s.crdsOnly("1.0.0", s.kettles("litres"))
	s.wantSaid(s.settle(folder.plain(), alone.crds(nil), alone.kettle("own", "v1", object{"litres": "1"})), "stays as it is", "v1 .spec.colour")
	survives()
}

func newerCRDRefusesHelm(s *site) {
	s.cluster.Apply(s, s.kettles("litres", "colour"))
	survives := s.theirKettle()
	older := s.chart("1.0.0", files{"templates/k.yaml": "{{ if .Values.crds }}\n" + kept(s.kettles("litres")) + "{{ end }}"})
	s.refused(program{older.plain()}, "v1 .spec.colour", s.front.spell("overwriteCrds"))
	s.settle(older.install(object{"crds": false}, nil))
	if marks := s.live(s.kettlesPath()).Annotations; len(marks) > 0 {
		s.Errorf("a CRD that is switched off was touched: %v", marks)
	}
	// A refusal must not take the release out of the program, whatever the engine is told to do after an error.
	s.stack.ContinueOnError = true
	s.wantFailure(s.run(up, older.plain()), "v1 .spec.colour")
	s.live(s.notePath())
	survives()
}

func divergedCRDIsRefused(s *site) {
	s.cluster.Apply(s, s.kettles("colour"))
	survives := s.theirKettle()
	ours := s.crdsOnly("1.0.0", s.kettles("litres"))
	s.refused(program{ours.crds(nil), ours.kettle("own", "v1", object{"litres": "1"})}, "v1 .spec.colour", s.front.spell("overwriteCrds"))
	survives()
	s.settle(ours.crds(object{"overwriteCrds": []string{"kettles.*"}}))
	s.wantFields("litres")
}

func ownUpgradeAndRollback(s *site) {
	at := func(version string, fields ...string) tea {
		return s.chart(version, files{"templates/k.yaml": kept(s.kettles(fields...))})
	}
	first := at("1.0.0", "litres")
	s.run(up, first.plain()).Must(s)
	s.run(deploy, at("2.0.0", "colour").plain()).Must(s)
	survives := s.theirKettle()
	s.refused(program{first.plain()}, "downgrade it to 1.0.0")
	survives()
	s.wantSaid(s.settle(first.install(nil, object{"version": "1.0.0"})), "going back removes")
	s.wantFields("litres")
}

const conversionTo = `  conversion:
    strategy: Webhook
    webhook:
      conversionReviewVersions: [v1]
      clientConfig:
        service: {namespace: system, name: packaged, path: /convert}
`

// singleVersion drops v1beta1, so that the conversion webhook is never called.
func singleVersion(crd string) string {
	before, _, _ := strings.Cut(crd, "    - {name: v1beta1")
	return before
}

func othersSettingsOutlast(shared *site) {
	shared.subtest("Helm's write", func(s *site) {
		at := func(version string) declaration {
			return s.chart(version, files{"templates/k.yaml": kept(singleVersion(s.kettles("litres"))) + conversionTo}).plain()
		}
		s.run(up, at("1.0.0")).Must(s)
		s.cluster.Send(s, http.MethodPatch, s.kettlesPath()+"?fieldManager=operator", `{"spec": {"conversion": {"webhook": {"clientConfig": {"service": {"name": "theirs"}}}}}}`)
		for _, version := range []string{"2.0.0", "3.0.0"} {
			s.settle(at(version))
			s.wantPrinted("theirs", "get", "crd", "kettles."+s.group(), "-o", "jsonpath={..clientConfig.service.name}")
		}
	})
	shared.subtest("the SDK's write", othersSettingsOutlastAnApply)
}

func othersSettingsOutlastAnApply(s *site) {
	at := func(version string, fields ...string) tea {
		crd := withMetadata(singleVersion(s.kettles(fields...)), "labels: {version: v"+version+", tier: packaged}") + conversionTo
		return s.chart(version, files{"crds/k.yaml": crd})
	}
	first := at("1.0.0", "litres")
	s.run(up, first.plain()).Must(s)
	s.cluster.Send(s, http.MethodPatch, s.kettlesPath()+"?fieldManager=operator", `{"metadata": {"labels": {"team": "theirs", "tier": "theirs"}},
		"spec": {"conversion": {"webhook": {"clientConfig": {"service": {"name": "theirs"}, "caBundle": "`+s.webhook.CABundle+`"}}}}}`)
	s.stack.RefreshFirst = true
	for version, sdk := range []tea{first, at("2.0.0", "litres", "colour")} {
		s.settle(sdk.plain())
		s.wantPrinted("theirs theirs theirs v"+string(rune('1'+version))+".0.0 "+s.webhook.CABundle, "get", "crd", "kettles."+s.group(), "-o",
			"jsonpath={.metadata.labels.team} {.metadata.labels.tier} {..clientConfig.service.name} {.metadata.labels.version} {..clientConfig.caBundle}")
	}
	s.wantFields("colour")
}

func placeholderCABlocksNothing(s *site) {
	at := func(version string, fields ...string) declaration {
		crd := singleVersion(s.kettles(fields...)) + conversionTo + "        caBundle: " + base64.StdEncoding.EncodeToString([]byte("\n"))
		return s.chart(version, files{"crds/k.yaml": crd}).plain()
	}
	s.settle(at("1.0.0", "litres"))
	s.cluster.Send(s, http.MethodPatch, s.kettlesPath(), `{"spec": {"conversion": {"webhook": {"clientConfig": {"caBundle": "`+s.webhook.CABundle+`"}}}}}`)
	s.settle(at("2.0.0", "litres", "colour"))
	s.wantFields("colour")
	s.wantPrinted(s.webhook.CABundle, "get", "crd", "kettles."+s.group(), "-o", "jsonpath={..clientConfig.caBundle}")
}

// In Go these two are compiled SDKs, each with its own copy of the runtime.
func twoSDKsRace(s *site) {
	p := program{
		from("chart-folder2", "Folder", "newer", nil), from("chart-folder1", "Folder", "older", nil),
		from("chart-folder2", "folder/v2/Sheet", "red", object{"spec": object{"colour": "red"}}),
	}
	for range 2 {
		s.run(up, p...).Must(s)
		s.wantPrinted("red", "get", "sheets.v2.folder.example.test", "-o", "jsonpath={.items[*].spec.colour}")
		s.wantNoChanges(p...)
		s.run(destroy).Must(s)
		s.cluster.Kubectl(s, "delete", "crd", "sheets.folder.example.test")
		p[0], p[1] = p[1], p[0]
	}
}

func everyWayToBringACRD(shared *site) {
	const crdAPI = `"apiextensions.k8s.io/v1" "CustomResourceDefinition"`
	for name, way := range map[string]func(s *site, crd string) files{
		"feature": func(_ *site, crd string) files {
			return files{"files/more.yaml": crd, "templates/more.yaml": `{{ if .Values.extras }}{{ .Files.Get "files/more.yaml" }}{{ end }}`}
		},
		"hook": func(_ *site, crd string) files {
			return files{"templates/k.yaml": withMetadata(crd, "annotations: {helm.sh/hook: pre-install}")}
		},
		"capability": func(_ *site, crd string) files {
			return files{"templates/k.yaml": `{{ if .Capabilities.APIVersions.Has "apiextensions.k8s.io/v1/CustomResourceDefinition" }}` + "\n" + crd + "{{ end }}"}
		},
		"lookup": func(s *site, crd string) files {
			return files{"templates/k.yaml": `{{ if not (lookup ` + crdAPI + ` "" "kettles.` + s.group() + `") }}` + "\n" + crd + "{{ end }}"}
		},
	} {
		shared.subtest(name, func(s *site) {
			at := func(version string, fields ...string) program {
				sdk := s.chart(version, way(s, s.kettles(fields...)))
				return program{sdk.install(object{"extras": true}, nil), sdk.kettle("own", "v1", object{fields[0]: "x"})}
			}
			s.run(up, at("1.0.0", "colour")...).Must(s)
			survives := s.theirKettle()
			s.run(destroy).Must(s)
			survives()
			s.run(up, at("1.0.0", "colour")...).Must(s)
			s.settle(at("2.0.0", "litres", "colour")...)
			s.wantFields("litres")
			survives()
		})
	}
}

func crdMovesBetweenFolderAndTemplates(s *site) {
	// The first release is from before the SDK, so its CRD has no keep policy.
	s.helm("install", "tea", s.chart("1.0.0", files{"templates/k.yaml": s.kettles("colour")}).dir, "-n", s.namespace)
	survives := s.theirKettle()
	s.run(up, s.chart("2.0.0", files{"crds/k.yaml": s.kettles("colour", "litres")}).install(nil, object{"adoptRelease": true})).Must(s)
	survives()
	s.settle(s.chart("3.0.0", files{"templates/k.yaml": s.kettles("colour", "spout")}).plain())
	s.wantFields("spout")
	s.run(up, s.chart("4.0.0", nil).plain()).Must(s)
	survives()
}

func everyOwnerIsChecked(s *site) {
	pots := strings.NewReplacer("kettles", "pots", "Kettle", "Pot").Replace(kept(s.kettles("litres")))
	s.cluster.Apply(s, s.kettles("litres"))
	s.helm("install", "theirs", s.chart("1.0.0", files{"templates/p.yaml": pots}).dir, "-n", s.namespace)
	both := s.chart("1.0.0", files{"templates/k.yaml": kept(s.kettles("litres")), "templates/p.yaml": pots})
	s.refused(program{both.plain()}, "CRD pots."+s.group()+" belongs to the Helm release "+s.namespace+"/theirs")
	if marks := s.live(s.kettlesPath()).Annotations; len(marks) > 0 {
		s.Errorf("the refused run wrote %v", marks)
	}
}

func excludedCRDIsLeftAlone(s *site) {
	sdk := s.chart("1.0.0", files{"crds/k.yaml": s.kettles("litres"), "crds/p.yaml": strings.NewReplacer("kettles", "pots", "Kettle", "Pot").Replace(s.kettles("litres"))})
	s.wantFailure(s.run(preview, sdk.install(nil, object{"excludeCrds": []string{"ketles.*"}})), `"ketles.*" fits none`)
	s.settle(sdk.install(nil, object{"excludeCrds": []string{"kettles.*"}}))
	s.wantGone(s.kettlesPath())
	s.live(rig.CRDs + "pots." + s.group())
}

func switchingOffAnOlderReleaseIsRefused(s *site) {
	sdk := s.chart("1.0.0", files{"templates/k.yaml": "{{ if .Values.crds }}\n" + s.kettles("colour") + "{{ end }}"})
	s.run(up, declaration{Form: component, Type: "tea:index:Tea", Name: "tea"},
		fromStock("helm.sh/v3:Release", "tea-helm", object{"chart": sdk.dir, "name": "tea", "namespace": s.namespace}).under("tea")).Must(s)
	survives, off := s.theirKettle(), sdk.install(object{"crds": false}, nil)
	s.refused(program{off}, "is switched off, but the running release has it with no keep policy")
	s.run(up, sdk.plain()).Must(s)
	s.run(up, off).Must(s)
	survives()
}

func crdOfAnotherResourceIsRefused(s *site) {
	file := filepath.Join(s.TempDir(), "crd.yaml")
	check(os.WriteFile(file, []byte(s.kettles("colour")), 0o600))
	s.run(up, fromStock("yaml/v2:ConfigFile", "by-hand", object{"file": file})).Must(s)
	survives := s.theirKettle()
	s.refused(program{s.crdsOnly("1.0.0", s.kettles("colour")).crds(nil)}, "is also the resource", "by-hand")
	survives()
}

func deleteCRDsEndsCleanly(s *site) {
	own := "{apiVersion: " + s.group() + "/v1, kind: Kettle, metadata: {name: built-in}}"
	sdk := s.chart("1.0.0", files{"crds/k.yaml": s.kettles("litres"), "templates/own.yaml": own})
	p := program{sdk.install(nil, object{"deleteCrds": true}), sdk.kettle("own", "v1", object{})}
	s.settle(p...)
	s.run(up, p...).Must(s)
	s.run(destroy).Must(s)
	s.wantGone(s.kettlesPath())
	s.wantPrinted("", "get", "secrets", "-n", s.namespace, "-o", "name")
}

func namespaceAdmin(s *site) {
	s.cluster.Kubectl(s, "create", "role", "all", "--verb=*", "--resource=secrets,configmaps", "-n", s.namespace)
	s.cluster.Kubectl(s, "create", "rolebinding", "all", "--role=all", "--user=guest", "-n", s.namespace)
	sdk := s.chart("1.0.0", files{"templates/k.yaml": "{{ if .Values.crds }}\n" + kept(s.kettles("colour")) + "{{ end }}"})
	with := func(values object) program {
		return program{provider("guest", object{"kubeconfig": s.cluster.GuestKubeconfig}), sdk.install(values, nil).on("guest")}
	}
	s.run(up, with(object{"crds": false})...).Must(s)
	s.settle(with(object{"crds": false, "note": "b"})...)
	s.refused(with(nil), "cannot look up the CustomResourceDefinition", "forbidden")
}

// Such a chart's CRDs are checked against their outlines in the SDK.
func chartThatRendersOnlyInHelm(s *site) {
	needsLookup := `{{ if and .Values.extras (not (lookup "v1" "Namespace" "" "default")) }}{{ fail "no cluster" }}{{ end }}`
	install := s.chart("1.0.0", files{"templates/k.yaml": kept(s.kettles("colour")), "templates/check.yaml": needsLookup}).install(object{"extras": true}, nil)
	s.settle(install)
	s.run(destroy).Must(s)
	s.cluster.Apply(s, s.kettles("colour", "litres"))
	survives := s.theirKettle()
	s.refused(program{install}, "v1 .spec.litres", s.front.spell("overwriteCrds"))
	survives()
}
