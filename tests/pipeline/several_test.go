package pipeline_test

import (
	"os"
	"strings"
	"testing"

	"github.com/crd2sdk/crd2sdk/tests/internal/pip"
)

func TestOneFileListsSeveralSDKs(t *testing.T) {
	t.Parallel()
	u, f := newUpstream(t, nil), newFolder(t)
	u.release("1.0.0", "1.0.0")
	f.write("buoys.yaml", strings.NewReplacer("beacon", "buoy", "Beacon", "Buoy", "signals", "marks").Replace(u.read("1.0.0/crds/beacons.yaml")))
	config := "version: 1.0.0\nchart: {ref: beacon, repo: " + u.URL + "}\ngo:\n  out: sdks/{name}\n  module: example.com/sdks/{name}\nsdks:\n" +
		"  - name: north # ours\n\n  - {name: south, version: 0.3.0}\n  - name: buoy\n    chart:\n    crds: [.]\n"
	f.write("crd2sdk.yaml", config)
	f.write("crd2sdk.lock", "")
	f.refused("generate --sdk north", "crd2sdk.lock: each SDK of a list has its own lock", "crd2sdk.north.lock")
	must(t, os.Remove(f.path("crd2sdk.lock")))
	f.refused("generate --sdk east", `there is no SDK "east"; the configuration has north, south, buoy`)
	f.refused("generate north", "use --sdk NAME")

	f.run("crd2sdk generate --sdk north")
	report, _ := f.exit(1, "crd2sdk", "check")
	contains(t, report, "north: up to date", "missing  crd2sdk.south.lock", "missing  sdks/buoy/marks/v1/buoy.go")
	f.run("crd2sdk generate")
	f.run("crd2sdk check") // The CRDs in the others' outputs are no input of buoy.

	u.release("1.1.0", "1.1.0")
	f.refused("bump --to 1.1.0", "pick it with --sdk")
	contains(t, f.run("crd2sdk bump"), "north: chart 1.0.0 -> 1.1.0; the SDK is now version 2.0.0", "south: chart 1.0.0 -> 1.1.0; the SDK is now version 0.4.0", "# buoy\n\nnothing new")
	contains(t, f.read("CHANGELOG.north.md"), "## 2.0.0\n")
	contains(t, f.read("CHANGELOG.south.md"), "## 0.4.0\n")
	shared, _, _ := strings.Cut(config, "sdks:\n")
	contains(t, f.read("crd2sdk.yaml"), shared, "north # ours\n", `go: {module: "example.com/sdks/north/v2"}`)
	contains(t, f.run("crd2sdk list"), "north 2.0.0\nsouth 0.4.0\nbuoy 1.0.0\n")
	f.run("crd2sdk check")

	f.write("buoys.yaml", "a: [")
	must(t, os.Remove(f.path("sdks/south/doc.go")))
	_, problem := f.exit(2, "crd2sdk", "generate")
	contains(t, problem, "buoy failed:\nbuoys.yaml:1")
	f.run("crd2sdk check --sdk north,south")
}

func TestSeveralConfigurationFiles(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.copy("tests/pipeline/testdata/beacon/1.0.0", "chart")
	for _, name := range []string{"a", "b"} {
		f.write(name+"/crd2sdk.yaml", "name: "+name+"\nchart: {ref: ../chart}\nterraform: {out: sdk}\n")
	}
	contains(t, f.run("crd2sdk generate --config a/crd2sdk.yaml --config b/crd2sdk.yaml"), "-> a/sdk", "-> b/sdk")
	f.refused("init --workflow --config a/crd2sdk.yaml --config b/crd2sdk.yaml", "give --config once")
	f.refused("validate --config a/crd2sdk.yaml --config b/crd2sdk.yaml chart", "pick it with --sdk, from a, b")

	f.write("mine.yaml", "replicaCont: 2\n")
	report, _ := f.exit(1, "crd2sdk", "validate", "--config", "a/crd2sdk.yaml", "-f", "mine.yaml")
	contains(t, report, "mine.yaml:1:1", "replicaCount")
}

// TestConvertAcrossSDKs compiles the Go program, and runs the Python one.
func TestConvertAcrossSDKs(t *testing.T) {
	t.Parallel()
	need(t, pip.Python())
	f := newFolder(t)
	f.copy("tests/pipeline/testdata/beacon/1.0.0/crds", "beacon")
	// Both SDKs have a package signals/v1.
	f.write("buoy/crd.yaml", strings.NewReplacer("beacon", "buoy", "Beacon", "Buoy", "example.com", "example.org").Replace(f.read("beacon/beacons.yaml")))
	f.write("go.mod", "module example.com/harbor\n\ngo 1.26\n")
	f.write("crd2sdk.yaml", "crds: ['{name}']\ngo: {out: 'go/{name}'}\npython: {out: 'python/{name}'}\nsdks: [{name: beacon}, {name: buoy}]\n")
	const buoy = "{apiVersion: signals.example.org/v1, kind: Buoy, metadata: {name: red, namespace: port}, spec: {periodSeconds: 7}}\n"
	f.write("buoy.yaml", buoy)
	f.write("all.yaml", buoy+"---\n{apiVersion: v1, kind: Namespace, metadata: {name: port}}\n"+
		"---\n{apiVersion: signals.example.com/v1, kind: Beacon, metadata: {name: pier, namespace: port}, spec: {periodSeconds: 5}}\n")
	f.run("crd2sdk generate")
	if all, named := f.run("crd2sdk convert buoy.yaml"), f.run("crd2sdk convert --sdk buoy buoy.yaml"); all != named {
		t.Errorf("one SDK is enough, but the programs differ:\n%s\n%s", all, named)
	}
	contains(t, f.run("crd2sdk convert --language typescript all.yaml"), `import * as beacon from "beacon";`, `import * as buoy from "buoy";`, `new buoy.signals.v1.Buoy("red"`, "dependsOn: [portNamespace]")

	f.write("__main__.py", f.run("crd2sdk convert --language python all.yaml"))
	f.addMocks("mocks.py")
	f.env = append(f.env, "PYTHONPATH=python/beacon"+string(os.PathListSeparator)+"python/buoy")
	contains(t, f.run(pip.Python()+" mocks.py"), "kubernetes:core/v1:Namespace port", "signals.example.org/v1:Buoy red", "signals.example.com/v1:Beacon pier")

	f.write("main.go", f.run("crd2sdk convert all.yaml"))
	f.pinDependencies()
	f.run("go list -mod=mod -export .") // Compiles, and spares the linking.
}
