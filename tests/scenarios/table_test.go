// Package scenarios runs one table of scenarios through the SDK of each language and the Terraform modules, against a real API server, engine
// and provider. A scenario plays the operator's pods, and brings them up only once the run has said that it waits, so
// no outcome rests on timing.
package scenarios

import (
	"flag"
	"os"
	"slices"
	"testing"

	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/tests/internal/pip"
	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

// front is a language. It runs a program on the site's stack.
type front struct {
	name  string
	needs []string
	run   func(*site, operation, program) rig.Result
	// makeSDK generates one that a scenario has made up, and returns what a declaration calls it.
	makeSDK func(*config.Config) string
	// spell gives an option's name as messages have it.
	spell func(string) string
	// mainPathOnly marks a front that cannot say all that a program may have.
	mainPathOnly bool
	// terraform is the program that runs its modules, if it is no Pulumi language, and words are what that says in place of Pulumi's.
	terraform string
	words     map[string]string
}

// excusedAs is the front's key among a scenario's excuses.
func (f front) excusedAs() string {
	if f.terraform != "" {
		return "modules"
	}
	return f.name
}

const plugin = "pulumi-resource-crd2sdk"

var fronts = []front{
	{name: "go", run: runGo, makeSDK: makeGo, spell: upperCamel},
	{name: "python", needs: []string{plugin, pip.Python()}, run: runPython, makeSDK: makePython, spell: snake},
	{name: "typescript", needs: []string{plugin, "node", "npm"}, run: runTypeScript, makeSDK: makeTypeScript, spell: lowerCamel},
	{name: "yaml", needs: []string{plugin, "pulumi-language-yaml"}, run: runYAML, mainPathOnly: true},
}

// everyFront adds the modules. Terraform itself plays the main path, to fit CI's time, unless the flag -whole is given.
func everyFront() []front {
	terraform := terraformFront("terraform", "terraform")
	terraform.mainPathOnly = !*whole
	return append(slices.Clone(fronts), terraformFront("opentofu", "tofu"), terraform)
}

type scenario struct {
	name string
	play func(*site)
	// emptyCluster asks for a cluster of its own. The shared one has the sample operator's CRDs.
	emptyCluster bool
	// mainPath marks those that every front can say.
	mainPath bool
	// sparedFor is explained at inTurns.
	sparedFor string
	// not says why a front does not play it.
	not excuses
}

type excuses map[string]string

var whole = flag.Bool("whole", false, "play every scenario through both clients of the plugin, and through Terraform itself")

// Why the modules cannot play a scenario. docs/terraform.md has what users should know of each.
const (
	byDependsOn = "order comes from depends_on alone"
	notItsState = "a provider cannot see the state of other resources"
	pulumisOwn  = "it is about a feature of Pulumi's"
)

// inTurns marks scenarios whose outcome rests on the plugin, and little on its client. To fit CI's time, the clients
// take them in turns, unless the flag -whole is given.
func inTurns(scenarios []scenario) []scenario {
	for i := range scenarios {
		scenarios[i].sparedFor = []string{"python", "typescript"}[i%2]
	}
	return scenarios
}

var table = slices.Concat(inTurns(admissionOutages()), inTurns([]scenario{
	{name: "newer CRD stays", play: newerCRDStays},
	{name: "newer CRD refuses Helm", play: newerCRDRefusesHelm},
	{name: "diverged CRD is refused until overwritten", play: divergedCRDIsRefused},
	{name: "own upgrade drops a field, and a rollback works", play: ownUpgradeAndRollback},
	{name: "others' settings outlast an upgrade", play: othersSettingsOutlast},
	{name: "placeholder CA blocks nothing", play: placeholderCABlocksNothing},
	{name: "two SDKs race for a CRD", play: twoSDKsRace, emptyCluster: true},
	{name: "every way to bring a CRD is kept and upgraded", play: everyWayToBringACRD},
	{name: "CRD moves between folder and templates", play: crdMovesBetweenFolderAndTemplates},
	{name: "every CRD's owner is checked", play: everyOwnerIsChecked},
	{name: "excluded CRD is left alone", play: excludedCRDIsLeftAlone},
	{name: "switching off an older release's CRD is refused", play: switchingOffAnOlderReleaseIsRefused},
	{name: "CRD of another resource is refused", play: crdOfAnotherResourceIsRefused, not: excuses{"modules": notItsState}},
	{name: "DeleteCrds ends in a clean destroy", play: deleteCRDsEndsCleanly},
	{name: "namespace admin needs no further right", play: namespaceAdmin},
	{name: "chart that renders only in Helm", play: chartThatRendersOnlyInHelm},

	{name: "release moves after any history", play: releaseMovesAfterAnyHistory},
	{name: "uninstall hooks refuse a move", play: uninstallHooksRefuseAMove},
	{name: "upgrade by Helm is not undone", play: upgradeByHelmIsNotUndone},
	{name: "release is adopted from Helm", play: releaseIsAdoptedFromHelm},
	{name: "release is adopted from the stack", play: releaseIsAdoptedFromTheStack, not: excuses{"modules": notItsState}},
	{name: "protected component upgrades under a renamed parent", play: protectedUnderARenamedParent, not: excuses{"modules": pulumisOwn}},
	{name: "emptied cluster comes up", play: emptiedClusterComesUp},
	{name: "install recovers from a timeout and a kill", play: installRecovers},
	{name: "chart waits for another operator", play: chartWaitsForAnotherOperator},
	{name: "provider that cannot install is refused", play: providerThatCannotInstall, not: excuses{"modules": pulumisOwn}},
	{name: "unreachable cluster passes a preview", play: unreachableClusterPassesAPreview},

	{name: "DependsOn a component waits for its children", play: dependsOnAComponent},
	{name: "secret in a CRD stays secret", play: secretInACRD},
	{name: "object moves to another version", play: objectMovesToAnotherVersion},
	{name: "preview tells the truth", play: previewTellsTheTruth},
	{name: "gate on a Patch does not stall", play: gateOnAPatch},
	{name: "random walk", play: randomWalk},
}), []scenario{
	{name: "conversion webhook is late", play: conversionWebhookIsLate, emptyCluster: true},
	{name: "update and delete while the webhook restarts", play: webhookRestarts},
	{name: "update repairs a broken install", play: updateRepairsABrokenInstall},
	{name: "two hundred wait as one", play: twoHundredWaitAsOne},
	{name: "operator registers its CRD late", play: crdIsRegisteredLate, emptyCluster: true},
	{name: "CRD is established late", play: crdIsEstablishedLate, emptyCluster: true},

	{name: "wrong requests are not repeated", play: wrongRequestsAreNotRepeated},
	{name: "denial ends a crowded run", play: denialEndsACrowdedRun},
	{name: "deadline explains itself", play: deadlineExplainsItself},
	{name: "preview does not hang", play: previewDoesNotHang},
	{name: "failed delete shows its cause", play: failedDeleteShowsItsCause},
	{name: "interrupt ends a wait", play: interruptEndsAWait},
	{name: "interrupt ends a wait for a CRD", play: interruptEndsAWaitForACRD},
	{name: "one worker", play: oneWorker, not: excuses{"modules": byDependsOn}},

	{name: "component gives the edge", play: componentGivesTheEdge, mainPath: true},
	{name: "named ConfigFile gives the edge", play: configFileGivesTheEdge("yaml/v2:ConfigFile"), not: excuses{"modules": byDependsOn}},
	{name: "named older ConfigFile gives the edge", play: configFileGivesTheEdge("yaml:ConfigFile"), not: excuses{"go": "its package takes minutes to compile", "modules": byDependsOn}},
	{name: "named Chart gives the edge", play: chartGivesTheEdge, not: excuses{"modules": byDependsOn}},
	{name: "operator comes from another stack", play: operatorComesFromAnotherStack},
	{name: "ready operator costs no request", play: readyOperatorCostsNoRequest},
	{name: "fifty before the component", play: fiftyBeforeTheComponent},
	{name: "fifty before an unnamed install", play: fiftyBeforeAnUnnamedInstall, emptyCluster: true, not: excuses{"modules": byDependsOn}},
	{name: "two clusters in one program", play: twoClustersInOneProgram},
	{name: "two stacks in one process", play: twoStacksInOneProcess, not: excuses{"typescript": "the driver has a process for each run", "python": "the same", "modules": pulumisOwn}},
	{name: "gate for other packages", play: gateForOtherPackages},
	{name: "wait for a condition", play: waitForACondition, mainPath: true},
	{name: "wait for a field", play: waitForAField, mainPath: true},
	{name: "slowly declared install gives the edge", play: slowlyDeclaredInstallGivesTheEdge, not: excuses{"modules": byDependsOn}},
	{name: "DependsOn an enclosing component does not hang", play: dependsOnAnEnclosingComponent, not: excuses{"go": "Pulumi's Go SDK itself waits for the resource's own URN", "modules": pulumisOwn}},
	{name: "dependants keep nobody out", play: dependantsKeepNobodyOut, not: excuses{"modules": pulumisOwn}},

	{name: "cert-manager from install to destroy", play: certManagerLifecycle, emptyCluster: true, mainPath: true},
	{name: "two SDKs in one program", play: twoSDKsInOneProgram, emptyCluster: true},
	{name: "example", play: exampleProgram, emptyCluster: true, not: excuses{"go": "the Go examples need no cluster", "modules": "tests/terraform runs theirs"}},

	{name: "upgrade adds a field and a version", play: upgradeAddsAFieldAndAVersion},
	{name: "CRDs outlive a release that cannot keep them", play: crdsOutliveARelease},
	{name: "CRDs pass from release to release", play: crdsPassFromReleaseToRelease},
	{name: "CRDs alone", play: crdsAlone},
	{name: "CRD that is skipped is left alone", play: skippedCRDIsLeftAlone},
	{name: "awkward names", play: awkwardNames, mainPath: true, not: excuses{"go": "Go has a test of its own for names"}},

	{name: "switching to the SDK replaces nothing", play: switchingReplacesNothing, not: excuses{"modules": pulumisOwn}},
	{name: "renaming the component keeps its release", play: renamingKeepsTheRelease},
	{name: "preview before the cluster exists", play: previewBeforeTheClusterExists},
	{name: "renders what Helm renders", play: rendersWhatHelmRenders, not: excuses{"modules": "their values have other layers, which tests/terraform compares"}},

	{name: "patch leaves the rest", play: patchLeavesTheRest, mainPath: true},
	{name: "object is imported", play: objectIsImported},
	{name: "default providers are disabled", play: defaultProvidersAreDisabled, not: excuses{"modules": pulumisOwn}},
	{name: "two packages race for a CRD", play: twoPackagesRace},
	{name: "bare kind moves to the package", play: bareKindMovesToThePackage, mainPath: true, not: excuses{"go": "it has no package of the plugin", "modules": pulumisOwn}},
})

// work holds what the fronts build. It is outside the repository, so that no node_modules stands above it.
var work string

func TestMain(m *testing.M) {
	// The scenarios mostly wait, so more of them can run than there are cores. A -parallel flag still wins.
	_ = flag.Set("test.parallel", "10")
	work = must(os.MkdirTemp("", "crd2sdk-scenarios-"))
	defer func() { _ = os.RemoveAll(work) }()
	rig.Main(m)
}

func TestScenarios(t *testing.T) {
	for _, f := range everyFront() {
		t.Run(f.name, func(t *testing.T) {
			t.Parallel()
			rig.Need(t, f.needs...)
			for _, sc := range table {
				if sc.not[f.excusedAs()] != "" || f.mainPathOnly && !sc.mainPath || sc.sparedFor == f.name && !*whole {
					continue
				}
				t.Run(sc.name, func(t *testing.T) {
					t.Parallel()
					if sc.emptyCluster {
						sc.play(newSite(t, f, rig.New(t)))
					} else {
						sc.play(sharedSite(t, f))
					}
				})
			}
		})
	}
}

func TestStackChangesItsLanguage(t *testing.T) {
	t.Parallel()
	stackChangesItsLanguage(newSite(t, fronts[0], rig.New(t)))
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
