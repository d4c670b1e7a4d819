package pipeline_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// newProvider returns a repository with an SDK at version 1.4.0, for chart 1.0.0.
func newProvider(t *testing.T, chartSettings string) (*upstream, *folder) {
	u, f := newUpstream(t, nil), newFolder(t)
	u.release("1.0.0", "1.0.0")
	f.write("crd2sdk.yaml", "# Ours.\nname: beacon\nversion: 1.4.0 # stepped by bump\n\nchart:\n  ref: beacon\n  repo: "+u.URL+"\n"+chartSettings+
		"\ngo: {out: sdk, module: example.com/sdk}\nnodejs: {out: nodejs}\nterraform: {out: terraform}\nschema: {out: schema.json}\n")
	f.run("crd2sdk generate")
	return u, f
}

func TestBumpStepsTheVersionAsTheDifferencesCallFor(t *testing.T) {
	t.Parallel()
	u, f := newProvider(t, "  version: '1.0.0' # pinned\n  constraint: <2\n")
	config, before := f.read("crd2sdk.yaml"), f.files()
	u.release("1.1.0", "1.1.0-rc.1")
	u.release("1.1.0", "2.0.0")
	contains(t, f.run("crd2sdk bump"), "nothing new")
	f.unchanged(before)
	f.refused("bump --to 2.0.0", "crd2sdk.yaml:9:15: version 2.0.0 is outside chart.constraint")
	f.refused("bump --to 1.7.0", "no version 1.7.0")

	u.release("1.0.0", "1.0.1")
	u.write("1.0.0/values.yaml", u.read("1.1.0/values.yaml"))
	u.release("1.0.0", "1.0.2")
	u.release("1.1.0", "1.1.0")
	contains(t, f.run("crd2sdk bump --to 1.0.1"), "the SDK is now version 1.4.1")
	contains(t, f.run("crd2sdk bump --to 1.0.2"), "logLevel", "the SDK is now version 1.5.0")
	entry := f.run("crd2sdk bump --format markdown")
	contains(t, entry, "## 2.0.0\n", "from 1.0.2 to 1.1.0", "spec.red", "spec.color", "example.com/sdk/v2")
	contains(t, f.read("CHANGELOG.md"), "# Changelog\n\n"+entry+"\n## 1.5.0\n", "\n\n## 1.4.1\n")

	want := strings.NewReplacer("1.4.0", "2.0.0", "'1.0.0'", "'1.1.0'", "example.com/sdk", "example.com/sdk/v2").Replace(config)
	if got := f.read("crd2sdk.yaml"); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
	contains(t, f.read("sdk/go.mod"), "module example.com/sdk/v2\n")
	f.run("crd2sdk check")
	contains(t, f.run("crd2sdk bump --to 1.1.0-rc.1"), "1.1.0 -> 1.1.0-rc.1")
	f.run("crd2sdk check")
}

func TestBumpKeepsARangeAndMovesTheLock(t *testing.T) {
	t.Parallel()
	u, f := newProvider(t, "  version: ~1.0\n")
	u.release("1.0.0", "1.0.5")
	u.release("1.1.0", "1.1.0")
	contains(t, f.run("crd2sdk bump"), "1.0.0 -> 1.0.5")
	contains(t, f.read("crd2sdk.yaml"), "version: ~1.0\n")
	f.refused("bump --to 1.1.0", "outside chart.version")
	f.run("crd2sdk check")
}

func TestAFailedBumpChangesNothing(t *testing.T) {
	t.Parallel()
	u, f := newProvider(t, "")
	u.replace("1.1.0/crds/beacons.yaml", "- name: v1", "- name: v2")
	u.release("1.1.0", "1.1.0")

	config := f.read("crd2sdk.yaml")
	f.write("crd2sdk.yaml", config+"overrides:\n  - {path: Beacon.spec.red, field: IsRed}\n")
	f.refused("bump", "Beacon.spec.red matches nothing")
	f.write("crd2sdk.yaml", config)

	f.write("sdk/signals/v2", "a file where a folder must go")
	f.refused("bump", "sdk/signals/v2")
	must(t, os.Remove(f.path("sdk/signals/v2")))

	archive := u.read("repo/beacon-1.1.0.tgz")
	u.write("repo/beacon-1.1.0.tgz", archive[:len(archive)/2])
	f.emptyCache()
	f.refused("bump", "corrupt")
	u.write("repo/beacon-1.1.0.tgz", archive)
	f.run("crd2sdk bump")
	contains(t, f.read("crd2sdk.yaml"), "  ref: beacon\n  version: 1.1.0\n")
}

func TestANewGroupNeverTakesAnExistingPackagesName(t *testing.T) {
	t.Parallel()
	u, f := newProvider(t, "")
	u.write("1.0.0/crds/rival.yaml", strings.ReplaceAll(u.read("1.0.0/crds/beacons.yaml"), "signals.example.com", "signals.aaa.com"))
	u.release("1.0.0", "1.2.0")
	contains(t, f.run("crd2sdk bump"), "the SDK is now version 1.5.0")
	f.in("sdk/signals").free("signals.aaa.com")
	contains(t, strings.Join(values(f.in("sdk/signals").files()), ""), "signals.example.com")
	f.run("crd2sdk check")
}

func TestBumpThroughRealHistory(t *testing.T) {
	corpus := os.Getenv("CORPUS")
	if corpus == "" {
		t.Skip("CORPUS is not set")
	}
	t.Parallel()
	u, f := newUpstream(t, nil), newFolder(t)
	u.release(filepath.Join(corpus, "cert-manager-1.5/chart"), "v1.5.5")
	f.run("crd2sdk init --name cert-manager --sdk-version 1.0.0 --chart cert-manager --repo " + u.URL + goOutput)
	f.run("crd2sdk generate")
	for _, step := range [][3]string{{"cert-manager-1.15", "v1.15.5", "v1alpha2"}, {"cert-manager", "v1.21.1", "values."}} {
		u.release(filepath.Join(corpus, step[0], "chart"), step[1])
		entry := f.run("crd2sdk bump --format markdown")
		if contains(t, entry, step[1], step[2]); len(entry) > 65000 {
			t.Errorf("the entry for %s has %d bytes, too many for a pull request", step[1], len(entry))
		}
		t.Logf("%s: %d lines", step[1], strings.Count(entry, "\n"))
		f.run("crd2sdk check")
	}
}
