package pipeline_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const beaconCRD = "chart/crds/beacons.yaml"

func newChartFolder(t *testing.T) *folder {
	f := newFolder(t)
	f.copy("tests/pipeline/testdata/beacon/1.0.0", "chart")
	return f
}

func TestFlagsGiveOneLineAndNoLock(t *testing.T) {
	t.Parallel()
	f := newChartFolder(t)
	stdout, stderr := f.exit(0, "crd2sdk", strings.Fields("generate --name beacon --chart chart"+goOutput)...)
	contains(t, stdout, "beacon: chart 1.0.0 with 2 top-level values, 1 kind -> sdk (")
	if strings.Count(stdout, "\n") != 1 || strings.Count(stderr, "\n") != 1 || !strings.HasPrefix(stderr, "note: the SDK embeds these files") {
		t.Errorf("printed %q and %q", stdout, stderr)
	}
	if _, locked := f.files()["crd2sdk.lock"]; locked {
		t.Error("wrote a lock")
	}
	stdout, stderr = f.exit(0, "crd2sdk", strings.Fields("generate --name beacon --chart chart"+goOutput)...)
	if contains(t, stdout, "(0 files written, "); stderr != "" {
		t.Errorf("a run that changes nothing printed %q", stderr)
	}
}

func TestEveryWayToGiveACRDGivesTheSameSDK(t *testing.T) {
	t.Parallel()
	f := newChartFolder(t)
	crd := f.read(beaconCRD)
	f.run("crd2sdk generate --name beacon --crds chart/crds" + goOutput)
	f.write("bundle.yaml", "---\nkind: Namespace\napiVersion: v1\n---\n"+crd+"---\n")
	f.write("list.yaml", "apiVersion: v1\nkind: List\nitems:\n- "+strings.ReplaceAll(crd, "\n", "\n  "))
	f.stdin = crd
	u := newUpstream(t, requirePassword)
	u.write("repo/crds.yaml", crd)
	for _, source := range []string{beaconCRD, "-", "bundle.yaml", "list.yaml", withPassword(u.URL) + "/crds.yaml", "bundle.yaml --crds list.yaml"} {
		f.run("crd2sdk check --name beacon --crds " + source + goOutput)
	}
}

func TestCRDsWinOverTheChartAndCanBeSelected(t *testing.T) {
	t.Parallel()
	f := newChartFolder(t)
	f.copy("tests/pipeline/testdata/beacon/1.1.0/crds", "crds")
	f.copy("examples/go-generate/crds", "crds")
	const generate = "crd2sdk generate --name beacon --chart chart --crds crds" + goOutput
	contains(t, f.run(generate), "2 kinds")
	contains(t, strings.Join(values(f.in("sdk/signals/v1").files()), ""), `pulumi:"color"`)
	contains(t, f.run(generate+"--group backup.*"), "1 kind ->", "removed")
	if _, err := os.Stat(f.path("sdk/signals")); err == nil {
		t.Error("the group that was left out is still there")
	}
	f.refused(strings.TrimPrefix(generate, "crd2sdk")+"--kind Beacn", "Beacn")
}

func values(files map[string]string) []string { return slices.Collect(maps.Values(files)) }

func TestBadInputLeavesTheOutputWhole(t *testing.T) {
	t.Parallel()
	f := newChartFolder(t)
	f.run("crd2sdk generate --name beacon --chart chart" + goOutput)
	f.write("page.yaml", "<!DOCTYPE html>\n<html><body>Not found</body></html>")
	f.write("pod.yaml", "apiVersion: v1\nkind: Pod\n")
	f.write("broken.tgz", "\x1f\x8b\x08 cut short")
	f.write("typo.yaml", "name: beacon\nchart:\n  rev: chart\ngo:\n  output: sdk\n")
	const generate = "generate --name beacon" + goOutput
	f.refused(generate+"--crds page.yaml --crds gone.yaml --chart broken.tgz",
		"page.yaml:1: this is an HTML page", "gone.yaml: no such file", "broken.tgz: corrupt")
	f.refused(generate+"--crds pod.yaml", "pod.yaml: no CustomResourceDefinition found")
	f.refused(generate+"--crds pod.yaml --chart chart", "pod.yaml: no CustomResourceDefinition found")
	f.refused(generate+"--crds -", "<stdin>: no CustomResourceDefinition found")
	f.refused(generate+"--crds pod.yaml page.yaml", `unexpected argument "page.yaml"`)
	f.refused("generate --chart chart", "--name is required", "nothing to write")
	f.refused("generate", "crd2sdk.yaml", "crd2sdk init")
	f.refused("generate --config typo.yaml", `typo.yaml:3:3: unknown key "chart.rev"; did you mean "ref"?`, `typo.yaml:5:3: unknown key "go.output"; did you mean "out"?`)
	f.refused("generate --config typo.yaml --name other", "--name cannot be combined with --config")
}

func TestCheckListsChangedMissingAndLeftoverFiles(t *testing.T) {
	t.Parallel()
	f := newChartFolder(t)
	f.run("crd2sdk init --name beacon --chart chart" + goOutput)
	f.run("crd2sdk generate")
	f.write("sdk/mine.txt", "not generated")
	f.replace("crd2sdk.lock", toolVersion, "v0.0.1")
	contains(t, f.run("crd2sdk check"), "up to date")

	f.replace(beaconCRD, "- name: v1", "- name: v2")
	before := f.files()
	stdout, _ := f.exit(1, "crd2sdk", "check")
	contains(t, stdout, "changed  crd2sdk.lock\n", "missing  sdk/signals/v2/", "leftover sdk/signals/v1/")
	f.unchanged(before)
	f.run("crd2sdk generate")
	if stdout, _ = f.exit(1, "crd2sdk", "check"); !strings.HasPrefix(stdout, "breaking VERSION_REMOVED") {
		t.Errorf("the files are up to date, and only the version is not:\n%s", stdout)
	}
	f.run("crd2sdk bump")
	f.run("crd2sdk check")
	contains(t, f.read("sdk/mine.txt"), "not generated")
}

func TestInitSavesAPortableConfiguration(t *testing.T) {
	t.Parallel()
	f := newChartFolder(t)
	f.write("values.yaml", "replicaCount: 2\n")
	line := "init --config sdks/beacon.yaml --name beacon --chart " + f.path("chart") + " -f values.yaml --set image.repository=private" + goOutput
	_, notes := f.exit(0, "crd2sdk", strings.Fields(line)...)
	contains(t, notes, "saved the value of --set image.repository in sdks/beacon.yaml")
	contains(t, f.read("sdks/beacon.yaml"), "ref: ../chart\n", "- ../values.yaml\n", "out: ../sdk\n", "$schema=")
	f.refused(line, "sdks/beacon.yaml exists already")

	f.run("crd2sdk generate --config", f.path("sdks/beacon.yaml"))
	contains(t, f.read("sdks/beacon.lock"), "format: 1\n", "generator: "+toolVersion, "source: ../chart\n", "source: ../values.yaml\n", "digest: sha256:")
	f.free(f.dir)
	moved := newFolder(t)
	must(t, os.CopyFS(moved.dir, os.DirFS(f.dir)))
	moved.in("sdks").run("crd2sdk check --config beacon.yaml")
}

func TestLiveCluster(t *testing.T) {
	t.Parallel()
	need(t, "kube-apiserver", "etcd", "kubectl")
	f := newChartFolder(t)
	f.copy("examples/go-generate/crds", "other")
	f.run(filepath.Join(checkout, "tests/with-cluster")+" sh -ec", "kubectl apply -f chart/crds -f other\n"+
		"crd2sdk generate --name beacon --crds cluster: --group 'signals.*'"+goOutput+"\n"+
		"crd2sdk diff cluster: chart --group 'signals.*' > report\n"+
		"if crd2sdk check --name beacon --crds cluster:nowhere"+goOutput+" 2> refusal; then exit 1; fi")
	contains(t, f.read("refusal"), "cluster:nowhere: ", `"nowhere"`)
	contains(t, f.read("report"), "No changes.")
	f.free("resourceVersion")
	f.free("last-applied-configuration")

	fromFile := newChartFolder(t)
	fromFile.run("crd2sdk generate --name beacon --crds chart/crds" + goOutput)
	f.in("sdk/signals").unchanged(fromFile.in("sdk/signals").files())
}
