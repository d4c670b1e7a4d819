package pipeline_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/crd2sdk/crd2sdk/tests/internal/npm"
	"github.com/crd2sdk/crd2sdk/tests/internal/pip"
)

// TestProviderRepository lives through examples/provider: a first release, an additive one and a breaking one, each
// through the workflow, and then programs in empty projects that install what it has published.
func TestProviderRepository(t *testing.T) {
	t.Parallel()
	need(t, "npm", pip.Python())
	const workflow, branch = ".github/workflows/bump-cert-manager.yaml", "crd2sdk/cert-manager"
	example := &folder{t: t, dir: filepath.Join(checkout, "examples/provider")}
	u, f := newUpstream(t, nil), newFolder(t)
	module := strings.TrimSpace(example.in("../../tests").run("go list -m -f {{.Dir}} github.com/cert-manager/cert-manager"))
	publish := func(release string) {
		u.run("sh", example.path("upstream/publish"), module+"/deploy/charts/cert-manager", release)
	}
	publish("current")

	f.run("git init --bare", filepath.Join(hosts, sdkRepo))
	f.run("git clone https://" + sdkRepo + " .")
	f.copy("examples/provider/deploy", "deploy")
	f.write("crd2sdk.yaml", strings.Replace(example.read("crd2sdk.yaml"), "http://127.0.0.1:8879", u.URL, 1))
	f.run("crd2sdk init --workflow")
	if diff := cmp.Diff(example.read(workflow), strings.Replace(f.read(workflow), toolVersion, "HEAD", 1)); diff != "" {
		t.Errorf("the example's workflow is not what init writes:\n%s", diff)
	}
	f.run("crd2sdk generate")
	f.in("sdk/go").pinDependencies()
	f.push()

	registry, npmEnv := newNPMRegistry(t)
	hub := newGitHub(t, "https://"+sdkRepo, workflow)
	// To pip, a false value turns the isolation off, in which it would download the build tool.
	hub.runnerEnv = append(npmEnv, "PIP_NO_INDEX=1", "PIP_NO_BUILD_ISOLATION=false", "PIP_DISABLE_PIP_VERSION_CHECK=1")
	hub.on("push")

	publish("additive")
	hub.on("schedule")
	contains(t, hub.read("calls"), "pr create --head "+branch+" --title Release cert-manager 1.1.0 ")
	contains(t, hub.read("open-cert-manager"), "from v1.21.3 to v1.90.0", "releases/tag/v1.90.0", "0 breaking", "Issuer.spec.selfSigned.label", "refuses none of your own")
	hub.merge(f, branch)
	hub.on("push")

	publish("breaking")
	hub.on("schedule")
	contains(t, hub.read("open-cert-manager"), "## 2.0.0\n", "Certificate.spec.renewBefore`: removed", "sdk/go/v2", "`deploy/certificate.yaml:8`: Certificate web: spec.renewBefore")
	hub.merge(f, branch)
	hub.on("push")
	// As after a failure that left the tags out: npm would refuse the version again.
	f.run("git push --delete origin cert-manager-v2.0.0")
	hub.on("push")

	tags := f.run("git ls-remote --tags origin")
	for _, version := range []string{"1.0.0", "1.1.0", "2.0.0"} {
		contains(t, tags, "refs/tags/sdk/go/v"+version, "refs/tags/cert-manager-v"+version)
		contains(t, registry.manifest(version), `"license":"Apache-2.0"`, `"keywords":["pulumi",`, "example.com/cert-manager-sdk.git")
		hub.read("pypi/pulumi_kubernetes_cert_manager-" + version + "-py3-none-any.whl")
	}
	for language, run := range map[string]func(*folder, []string) string{
		"go":     runGoConsumer,
		"nodejs": func(project *folder, examples []string) string { return runNodeConsumer(project, examples, npmEnv) },
		"python": func(project *folder, examples []string) string {
			return runPythonConsumer(project, examples, hub.path("pypi"))
		},
	} {
		t.Run(language, func(t *testing.T) {
			project := newFolder(t)
			project.copy("examples/provider/consumers/"+language, ".")
			contains(t, run(project, examplesIn(f, language)), "kubernetes-cert-manager:index:CertManager cert-manager ", "replicaCount",
				"kubernetes:cert-manager.io/v1:ClusterIssuer selfsigned ", "kubernetes:cert-manager.io/v1:Certificate web ", "renewAhead")
		})
	}
}

// examplesIn returns the programs in a language's README, and in the reference: one for the chart, and one for each kind.
func examplesIn(repository *folder, language string) (programs []string) {
	pages := repository.in("docs").files()
	pages["the package's"] = repository.read("sdk/" + language + "/README.md")
	fence := regexp.MustCompile("(?s)```" + strings.Replace(language, "nodejs", "ts", 1) + "\n(.*?)```")
	for name, page := range pages {
		if found := fence.FindStringSubmatch(page); found != nil {
			programs = append(programs, found[1])
		} else if name != "README.md" && name != ".crd2sdk-files" {
			repository.t.Errorf("%s has no example for %s", name, language)
		}
	}
	return programs
}

func (f *folder) addMocks(name string) {
	f.write(name, (&folder{t: f.t, dir: checkout}).read("tests/pipeline/testdata/mocks/"+name))
}

func runGoConsumer(project *folder, examples []string) string {
	// Go's index of modules assumes that a version never changes, and this one does with the generator.
	project.env = append(project.env, "GODEBUG=goindex=0")
	project.run("go get " + sdkRepo + "/sdk/go/v2@v2.0.0")
	project.addMocks("main_test.go")
	output := project.run("go test -mod=mod -vet=off -v .")
	for i, example := range examples {
		// In one package, since each would read all of Pulumi's types again.
		apart := strings.NewReplacer("func main(", "func _(", "resources", fmt.Sprint("resources", i))
		project.write(fmt.Sprintf("example%d.go", i), apart.Replace(example))
	}
	project.run("go list -mod=mod -export .") // Compiles, and spares the linking.
	project.free("replace ")
	project.free(toolModule)
	return output
}

func runNodeConsumer(project *folder, examples, npmEnv []string) string {
	t := project.t
	// Pulumi's own packages are in the folder above, where the project finds them with no registry.
	must(t, npm.Prepare(filepath.Dir(project.dir)))
	project.env = append(project.env, npmEnv...)
	project.run("npm install --legacy-peer-deps @example/kubernetes-cert-manager @pulumi/kubernetes-cert-manager@npm:@example/kubernetes-cert-manager")
	arguments := strings.Fields("--strict --skipLibCheck --target ES2022 --module node16 index.ts")
	for i, example := range examples {
		arguments = append(arguments, fmt.Sprintf("example%d.ts", i))
		project.write(arguments[len(arguments)-1], example)
	}
	_, err := npm.TSC(project.dir, arguments...)
	must(t, err)
	project.addMocks("mocks.js")
	return project.run("node mocks.js")
}

func runPythonConsumer(project *folder, examples []string, index string) string {
	project.run(pip.Python()+" -m pip install --quiet --no-index --no-deps --target site pulumi-kubernetes-cert-manager --find-links", index)
	contains(project.t, project.read("site/pulumi_kubernetes_cert_manager-2.0.0.dist-info/METADATA"),
		"License-Expression: Apache-2.0", "Keywords: pulumi,kubernetes,cert-manager", "Project-URL: Repository, https://example.com/cert-manager-sdk", "certmanager.CertManager(")
	project.addMocks("mocks.py")
	project.env = append(project.env, "PYTHONPATH=site")
	output := project.run(pip.Python() + " mocks.py")
	for _, example := range examples {
		project.write("__main__.py", example)
		contains(project.t, project.run(pip.Python()+" mocks.py"), "cert-manager")
	}
	return output
}

// TestWorkflowForSeveralSDKs has a configuration at an awkward path, and a person who works on the workflow's branch.
func TestWorkflowForSeveralSDKs(t *testing.T) {
	t.Parallel()
	const dir = `my $(sdks) "'; exit 1`
	u, f, remote := newUpstream(t, nil), newFolder(t), t.TempDir()
	u.release("1.0.0", "1.0.0")
	f.run("git init --bare", remote)
	f.run("git clone", remote, ".")
	f.write(dir+"/crd2sdk.yaml", "chart: {ref: beacon, repo: "+u.URL+"}\nterraform: {out: '{name}'}\nsdks:\n"+
		"  - name: edge\n  - name: steady\n    chart:\n      constraint: ~1.0\n")
	f.in(dir).run("crd2sdk init --workflow")
	f.in(dir).refused("init --workflow", "exists already")
	f.in(dir).run("crd2sdk generate")
	f.push()
	hub := newGitHub(t, remote, ".github/workflows/bump-sdks.yaml")
	f.run("actionlint")

	hub.buildsTool = true
	contains(t, hub.on("pull_request"), "edge: up to date", "steady: up to date")
	hub.buildsTool = false
	if hub.on("schedule"); hub.files()["calls"] != "" {
		t.Fatalf("with nothing new, the workflow called gh %s", hub.read("calls"))
	}
	head := func() string { return f.run("git ls-remote origin crd2sdk/edge") }
	u.release("1.1.0", "1.1.0")
	hub.on("schedule")
	proposed := head()
	hub.on("schedule")
	if contains(t, hub.read("calls"), "pr create --head crd2sdk/edge --title Release edge 0.2.0 ", "pr edit edge "); head() != proposed || strings.Contains(hub.read("calls"), "steady") {
		t.Errorf("the branch has moved with no news, or steady has left its range:\n%s", hub.read("calls"))
	}
	u.release("1.1.0", "1.1.1")
	if hub.on("schedule"); head() == proposed {
		t.Error("the branch has not followed upstream")
	}

	person := newFolder(t)
	person.run("git clone --branch crd2sdk/edge", remote, ".")
	person.write("NOTES.md", "Mine.\n")
	person.push()
	theirs := head()
	u.release("1.1.0", "1.2.0")
	contains(t, hub.on("schedule"), "::warning::crd2sdk/edge has a person's commits")
	hub.merge(f, "crd2sdk/edge")
	hub.on("push")
	contains(t, f.run("git ls-remote --tags origin"), "edge-v0.2.0", "steady-v0.1.0")
	hub.on("schedule")
	if contains(t, hub.read("open-edge-after-0.2.0"), "from 1.1.1 to 1.2.0"); head() != theirs {
		t.Error("a person's commit was overwritten")
	}
}
