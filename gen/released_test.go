package gen_test

import (
	"os"
	"strings"
	"testing"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/gen/compat"
	"github.com/crd2sdk/crd2sdk/gen/config"
)

// releaseDemo generates version 1.4.0 of an SDK in a new working directory.
func releaseDemo(t *testing.T) {
	t.Chdir(t.TempDir())
	put(t, map[string]string{
		config.FileName:    "name: demo\nversion: 1.4.0\nchart: {ref: ./chart}\ngo: {out: sdk, module: example.com/sdk}\n",
		"chart/Chart.yaml": demoChart, "chart/values.yaml": "size: 1\nshade: red\n", "chart/crds/a.yaml": definitionOf("as"),
	})
	regenerate(t)
}

func edit(t *testing.T, file, old, now string) {
	t.Helper()
	text, err := os.ReadFile(file)
	check(t, err)
	wantText(t, string(text), old)
	put(t, map[string]string{file: strings.Replace(string(text), old, now, 1)})
}

func configured(t *testing.T) *config.Config {
	t.Helper()
	cfg, err := config.Load(config.FileName)
	check(t, err)
	return cfg
}

func regenerate(t *testing.T) *gen.Result {
	t.Helper()
	result, err := gen.Generate(t.Context(), configured(t), gen.Options{})
	check(t, err)
	return result
}

func bump(t *testing.T, choices gen.BumpChoices) *gen.Bumped {
	t.Helper()
	bumped, err := gen.BumpSDK(t.Context(), configured(t), choices, gen.Options{})
	if check(t, err); bumped.Result == nil {
		t.Fatal("the bump finds nothing new")
	}
	return bumped
}

func TestAnotherTokenOrNameBreaks(t *testing.T) {
	for want, change := range map[string][2]string{
		"the component's token `demo:index:Demo` is now `other:index:Demo`": {"./chart", "./chart, token: 'other:index:Demo'"},
		"the SDK `demo` is now `other`":                                     {"name: demo", "name: other"},
	} {
		releaseDemo(t)
		check(t, os.RemoveAll("sdk"))
		edit(t, config.FileName, change[0], change[1])
		if regenerate(t).Unreleased == nil {
			t.Errorf("%s passes under the old version", change[1])
		}
		wantText(t, string(bump(t, gen.BumpChoices{}).Entry), want)
		wantText(t, configured(t).Version, "2.0.0")
	}
}

func TestTheConfigurationsValuesDoNotRescueAnOwnFile(t *testing.T) {
	for _, steering := range []string{"set: [site=north]", "values: [site.yaml]"} {
		releaseDemo(t)
		put(t, map[string]string{
			"chart/values.schema.json": `{"required": ["site"], "properties": {"site": {"type": "string"}}}`, "site.yaml": "site: north\n", "mine.yaml": "size: 2\n",
		})
		edit(t, config.FileName, "./chart}", "./chart, "+steering+"}\nbump: {files: [mine.yaml, site.yaml]}")
		report := string(bump(t, gen.BumpChoices{DryRun: true}).Text())
		wantText(t, report, "refused  mine.yaml:1")
		wantText(t, report, "refuses 1 of your own files (resources checked: 0; values files: 2)")
	}
}

func TestAPrereleaseCountsAsItsVersion(t *testing.T) {
	releaseDemo(t)
	edit(t, "chart/values.yaml", "size", "count")
	edit(t, config.FileName, "1.4.0", "1.5.0-rc.1")
	if regenerate(t).Unreleased == nil {
		t.Error("a minor prerelease passes with a break")
	}
	edit(t, config.FileName, "1.5.0-rc.1", "2.0.0-rc.1")
	wantText(t, string(bump(t, gen.BumpChoices{}).Entry), "## 2.0.0-rc.1\n")

	edit(t, "chart/values.yaml", "shade", "tint")
	edit(t, config.FileName, "rc.1", "rc.2")
	if regenerate(t).Unreleased != nil {
		t.Error("the next prerelease may not break")
	}
	edit(t, "chart/values.yaml", "tint", "hue")
	wantText(t, string(bump(t, gen.BumpChoices{}).Entry), "## 2.0.0\n")
}

func TestAnEarlierVersionIsRefused(t *testing.T) {
	releaseDemo(t)
	edit(t, config.FileName, "1.4.0", "1.3.0")
	_, err := gen.Generate(t.Context(), configured(t), gen.Options{})
	wantText(t, err, "crd2sdk.yaml:2:10: version 1.3.0 is before the last release, 1.4.0")

	bump(t, gen.BumpChoices{Step: new(compat.None)})
	if result := regenerate(t); result.Package.Version != "1.3.0" || result.Changes.Stale() || onDisk(t)["CHANGELOG.md"] != "" {
		t.Errorf("a step of none gives version %s, an entry, or the changes %+v", result.Package.Version, result.Changes)
	}
}

func TestAReleaseWithNoBumpSaysWhatIsLeftToDo(t *testing.T) {
	forgetRelease := func() {
		text, _, _ := strings.Cut(onDisk(t)["crd2sdk.lock"], "released:")
		put(t, map[string]string{"crd2sdk.lock": text})
	}
	releaseDemo(t)
	forgetRelease()
	if warnings := regenerate(t).Warnings; len(warnings) > 0 {
		t.Errorf("the same inputs give %v", warnings)
	}
	forgetRelease()
	edit(t, "chart/values.yaml", "size", "count")
	wantText(t, regenerate(t).Warnings, "this lock has no release to compare them with")

	edit(t, config.FileName, "1.4.0", "2.0.0")
	wantText(t, regenerate(t).Warnings, "Go cannot fetch version 2.0.0 until the module is example.com/sdk/v2")
}
