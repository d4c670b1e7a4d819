package pipeline_test

import (
	"maps"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// newLocalProvider returns a repository with an SDK at version 1.4.0, for two kinds in local files.
func newLocalProvider(t *testing.T) *folder {
	f := newFolder(t)
	f.copy("tests/pipeline/testdata/beacon/1.0.0/crds", "crds")
	f.write("crds/buoys.yaml", strings.NewReplacer("beacon", "buoy", "Beacon", "Buoy").Replace(f.read("crds/beacons.yaml")))
	f.write("crd2sdk.yaml", "name: beacon\nversion: 1.4.0\ncrds: [crds]\ngo: {out: sdk, module: example.com/sdk}\n")
	f.run("crd2sdk generate")
	return f
}

func (f *folder) configure(more string) { f.write("crd2sdk.yaml", f.read("crd2sdk.yaml")+more) }

// needsBump generates, after which check must still fail with a finding.
func (f *folder) needsBump(finding string) {
	f.t.Helper()
	_, warning := f.exit(0, "crd2sdk", "generate")
	report, advice := f.exit(1, "crd2sdk", "check")
	contains(f.t, report, finding)
	contains(f.t, warning, "run `crd2sdk bump")
	contains(f.t, advice, "run `crd2sdk bump")
}

func TestNoWayRoundTheVerdict(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		prepare          func(*testing.T) *folder
		finding, version string
	}{
		"an edited chart version": {func(t *testing.T) *folder {
			u, f := newProvider(t, "  version: 1.0.0\n")
			u.release("1.1.0", "1.1.0")
			u.release("1.1.0", "1.2.0") // The edit is settled first.
			f.replace("crd2sdk.yaml", "version: 1.0.0", "version: 1.1.0")
			return f
		}, "from `1.0.0` to `1.1.0`", "2.0.0"},
		"the same under a lock of the first release": {func(t *testing.T) *folder {
			u, f := newProvider(t, "  version: 1.0.0\n")
			f.forgetRelease()
			u.release("1.1.0", "1.1.0")
			f.replace("crd2sdk.yaml", "version: 1.0.0", "version: 1.1.0")
			return f
		}, "spec.red", "2.0.0"},
		"a chart version that breaks nothing": {func(t *testing.T) *folder {
			u, f := newProvider(t, "  version: 1.0.0\n")
			u.release("1.0.0", "1.0.1")
			f.replace("crd2sdk.yaml", "version: 1.0.0", "version: 1.0.1")
			return f
		}, "CHART_VERSION_CHANGED", "1.4.1"},
		"a narrower selection": {func(t *testing.T) *folder {
			f := newLocalProvider(t)
			f.configure("select: {kinds: [Beacon]}\n")
			return f
		}, "signals.example.com/Buoy", "2.0.0"},
		"an edited CRD": {func(t *testing.T) *folder {
			f := newLocalProvider(t)
			f.replace("crds/buoys.yaml", " red:", " green:")
			return f
		}, "Buoy.spec.red", "2.0.0"},
		"too small a step by hand": {func(t *testing.T) *folder {
			f := newLocalProvider(t)
			f.replace("crds/buoys.yaml", " red:", " green:")
			f.replace("crd2sdk.yaml", "1.4.0", "1.4.1")
			return f
		}, "Buoy.spec.red", "2.0.0"},
	} {
		t.Run(name, func(t *testing.T) {
			f := c.prepare(t)
			f.needsBump(c.finding)
			f.needsBump(c.finding)
			contains(t, f.run("crd2sdk bump"), "the SDK is now version "+c.version)
			contains(t, f.read("CHANGELOG.md"), "## "+c.version+"\n")
			f.run("crd2sdk check")
		})
	}
}

// forgetRelease leaves the lock as the first crd2sdk wrote it.
func (f *folder) forgetRelease() {
	text, _, _ := strings.Cut(f.read("crd2sdk.lock"), "released:")
	f.write("crd2sdk.lock", text)
}

func TestAdditionsWaitForTheNextBump(t *testing.T) {
	t.Parallel()
	f := newLocalProvider(t)
	contains(t, f.run("crd2sdk bump"), "nothing new")
	f.replace("crds/buoys.yaml", " red:", " green: {type: boolean}\n                red:")
	f.run("crd2sdk generate")
	f.run("crd2sdk check")
	contains(t, f.run("crd2sdk bump"), "Buoy.spec.green", "the SDK is now version 1.5.0")
	f.refused("bump --to 2.0.0", "--to needs a chart in a repository")
	f.replace("crd2sdk.lock", "api: ", "api: x")
	f.refused("check", `crd2sdk.lock: the key "released" is damaged`)
}

func TestTheMaintainerHasTheLastWord(t *testing.T) {
	t.Parallel()
	f := newLocalProvider(t)
	f.replace("crds/buoys.yaml", " red:", " green:")
	before := f.files()
	contains(t, f.run("crd2sdk bump --dry-run"), "breaking FIELD_REMOVED", "would be version 2.0.0")
	f.unchanged(before)
	f.refused("bump --step huge", `unknown step "huge"`)
	contains(t, f.run("crd2sdk bump --step patch"), "the SDK is now version 1.4.1")
	contains(t, f.read("CHANGELOG.md"), "## 1.4.1\n", "### Breaking changes")

	f.replace("crds/beacons.yaml", " red:", " green:")
	f.configure("bump:\n  accept:\n    - {rule: FIELD_REMOVED, path: signals.example.com/v1/Beacon.spec.red, reason: It <never> worked.}\n")
	f.needsBump("accepted FIELD_REMOVED")
	contains(t, f.run("crd2sdk bump --format markdown"), "## 1.5.0\n", "### Accepted as not breaking", `It \<never\> worked.`)

	f.configure("select: {kinds: [Beacon]}\n")
	changelog := f.read("CHANGELOG.md")
	report, warning := f.exit(0, "crd2sdk", "bump", "--step", "none")
	contains(t, report, "the SDK is now version 1.5.0")
	if contains(t, warning, "this accepts no finding"); f.read("CHANGELOG.md") != changelog {
		t.Error("a version has a second entry")
	}
	f.run("crd2sdk check")
	f.replace("crd2sdk.yaml", "FIELD_REMOVED", "FIELD_REMOVE")
	f.refused("bump", `crd2sdk.yaml:7:14: bump.accept[0].rule "FIELD_REMOVE" is no rule for a breaking change; did you mean "FIELD_REMOVED"?`)
}

func TestOnlyConfiguredOutputsCount(t *testing.T) {
	t.Parallel()
	for output, version := range map[string]string{"go: {out: sdk, module: example.com/sdk}": "2.0.0", "nodejs: {out: sdk}": "1.5.0", "terraform: {out: sdk}": "1.5.0"} {
		f := newFolder(t)
		f.copy("tests/pipeline/testdata/beacon/1.0.0/crds", "crds")
		f.write("crd2sdk.yaml", "name: beacon\nversion: 1.4.0\ncrds: [crds]\n"+output)
		f.run("crd2sdk generate")
		f.replace("crds/beacons.yaml", "required: [periodSeconds]", "")
		contains(t, f.run("crd2sdk bump"), "the SDK is now version "+version)
	}
}

func TestBumpNamesTheOwnFilesThatWouldBeRefused(t *testing.T) {
	t.Parallel()
	u, f := newProvider(t, "")
	u.write("1.1.0/templates/site.yaml", `# {{ required "name the site" .Values.site }}`)
	u.release("1.1.0", "1.1.0")
	const beacon = "apiVersion: signals.example.com/v1\nkind: Beacon\nmetadata: {name: pier}\nspec:\n  periodSeconds: 5\n"
	for name, text := range map[string]string{"plain.yaml": beacon, "red.yaml": beacon + "  red: true\n", "values-old.yaml": "replicaCount: 2\n", "values-new.yaml": "site: north\n"} {
		f.write("deploy/"+name, text)
	}
	f.configure("bump: {files: [deploy]}\n")
	contains(t, f.run("crd2sdk bump --step none"), "No changes.", "the SDK is now version 1.4.0")
	contains(t, f.run("crd2sdk bump --dry-run"), "VALUE_REQUIRED        values.site", "refused  deploy/red.yaml:6: Beacon pier: spec.red",
		"refused  deploy/values-old.yaml:1: site: the chart does not render: name the site", "refuses 2 of your own files (resources checked: 2; values files: 2)")
	contains(t, f.run("crd2sdk bump --format markdown"), "### Your own files", "- `deploy/red.yaml:6`")
	if changelog := f.read("CHANGELOG.md"); strings.Contains(changelog, "deploy/") || !regexp.MustCompile(`## 2.0.0\n\n\d{4}-\d\d-\d\d\. .*\[upstream\]\(`+u.URL).MatchString(changelog) {
		t.Errorf("the changelog needs a date and a link, and no file of the user's:\n%s", changelog)
	}
}

func TestBumpFollowsCRDsAtAVersionedURL(t *testing.T) {
	t.Parallel()
	u, f, project := newUpstream(t, nil), newFolder(t), newFolder(t)
	project.run("git init")
	project.run("git commit --allow-empty --message Start")
	for tag, sources := range map[string]string{"v1.0.0": "1.0.0", "v1.0.1": "1.0.0", "v1.1.0": "1.1.0", "v1.2.0-rc.1": "1.1.0", "v2.0.0": "1.1.0"} {
		u.write("repo/"+tag+"/crds.yaml", u.read(sources+"/crds/beacons.yaml"))
		project.run("git tag --annotate --message Release " + tag)
	}
	u.run("git clone --bare", project.dir, "repo/beacon.git")
	u.in("repo/beacon.git").run("git update-server-info")

	f.run("crd2sdk init --name beacon --sdk-version 1.4.0 --terraform-out sdk --upstream-version 1.0.0 --crds " + u.URL + "/v{version}/crds.yaml")
	f.run("crd2sdk generate")
	f.refused("bump", "set upstream.repo")
	f.configure("overrides: [{path: Beacon.spec.periodSeconds, type: string}]\n")
	contains(t, f.run("crd2sdk bump --dry-run"), "TYPE_CHANGED")
	f.replace("crd2sdk.yaml", "type: string", "type: integer")
	f.refused("bump --to 1.0.7", "v1.0.7/crds.yaml")
	contains(t, f.run("crd2sdk bump --to v1.0.1"), "upstream 1.0.0 -> 1.0.1; the SDK is now version 1.4.1")
	f.replace("crd2sdk.yaml", "upstream:\n", "upstream:\n  repo: "+u.URL+"/beacon.git\n  constraint: <2\n")
	contains(t, f.run("crd2sdk bump"), "spec.red", "upstream 1.0.1 -> 1.1.0; the SDK is now version 2.0.0")
	contains(t, f.run("crd2sdk bump"), "nothing new")
	f.refused("bump --to 2.0.0", "outside upstream.constraint")
	f.run("crd2sdk check")
}

func TestAKilledBumpIsRepairedByRunningItAgain(t *testing.T) {
	t.Parallel()
	u, f := newProvider(t, "  version: 1.0.0\n")
	u.release("1.1.0", "1.1.0")
	before := f.files()
	f.run("crd2sdk bump")
	after := f.files()
	repaired := func(when string, state map[string]string, interrupt func(*folder)) {
		again := newFolder(t)
		for name, text := range state {
			again.write(name, text)
		}
		interrupt(again)
		again.run("crd2sdk bump")
		date := regexp.MustCompile(`\d{4}-\d\d-\d\d`)
		sameButForTheDay := cmp.Comparer(func(a, b string) bool { return date.ReplaceAllString(a, "") == date.ReplaceAllString(b, "") })
		if diff := cmp.Diff(after, again.files(), sameButForTheDay); diff != "" {
			t.Errorf("killed %s:\n%s", when, diff)
		}
	}

	// The files that a bump replaces last, in their order. The outputs come before them.
	last := []string{"sdk/go.mod", "CHANGELOG.md", "crd2sdk.yaml", "crd2sdk.lock"}
	for done := range last {
		state := maps.Clone(after)
		for _, name := range last[done:] {
			state[name+".crd2sdk-edit"] = after[name]
			if state[name] = before[name]; before[name] == "" {
				delete(state, name)
			}
		}
		repaired("before "+last[done], state, func(*folder) {})
	}
	for _, sign := range []string{"crd2sdk.yaml.crd2sdk-edit", "sdk/README.md.crd2sdk-tmp", "schema.json.crd2sdk-tmp", "CHANGELOG.md"} {
		repaired("at the sight of "+sign, before, func(f *folder) {
			f.forgetRelease()
			f.killBumpAt(sign)
		})
	}
}

// killBumpAt starts a bump, and kills it once a file exists.
func (f *folder) killBumpAt(name string) {
	command := exec.CommandContext(f.t.Context(), "crd2sdk", "bump")
	command.Dir, command.Env = f.dir, append(os.Environ(), f.env...)
	must(f.t, command.Start())
	ended := make(chan error, 1)
	go func() { ended <- command.Wait() }()
	for ; len(ended) == 0; time.Sleep(50 * time.Microsecond) {
		if _, err := os.Stat(f.path(name)); err == nil {
			_ = command.Process.Kill() // It may just have ended.
		}
	}
}
