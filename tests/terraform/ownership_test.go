package terraform_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

func TestRenamedModuleLeavesAnObject(t *testing.T) {
	t.Parallel()
	called := func(label string) string {
		return strings.Replace(gadget("stayer", `{ mode = "fast" }`), `module "stayer"`, `module "`+label+`"`, 1)
	}
	w := gadgetWorkspace(t, called("first"))
	w.apply()
	for round := range 4 {
		w.write("main.tf", called(fmt.Sprint("label", round)))
		w.run(0, "get")
		if w.apply(); !w.cluster.Get(t, gadgetPath("stayer"), nil) {
			t.Fatal("the object is gone")
		}
	}
}

func TestAnotherConfigurationsObjectIsLeftAlone(t *testing.T) {
	t.Parallel()
	first := gadgetWorkspace(t, gadget("contested", `{ mode = "fast", size = 1 }`))
	first.apply()
	expectText(t, gadgetWorkspace(t, gadget("contested", `{ mode = "fast", size = 2 }`)).failedApply(), "the cluster has this object already")

	first.cluster.Send(t, http.MethodDelete, gadgetPath("contested"), "")
	first.cluster.Apply(t, "{apiVersion: lab.example.com/v1, kind: Gadget, metadata: {name: contested}, spec: {mode: fast}}")
	expectText(t, first.plan(changes), "module.contested.crd2sdk_object.this will be created")
	if first.run(0, "destroy", "-auto-approve", "-refresh=false"); !first.cluster.Get(t, gadgetPath("contested"), nil) {
		t.Error("the destroy has deleted someone else's object of the same name")
	}
}

func TestRemovedKeysGoWhateverTheManager(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	apply := func(manager, data, want string) string {
		t.Helper()
		w.write("main.tf", fmt.Sprintf(`%sprovider "crd2sdk" { config_path = %q }
resource "crd2sdk_object" "login" {
  field_manager = %q
  manifest      = { apiVersion = "v1", kind = "Secret", metadata = { name = "login" }, stringData = { %s } }
}`, requirement, w.cluster.Kubeconfig, manager, data))
		w.run(0, "init")
		output := w.apply()
		if got := w.cluster.Kubectl(t, "get", "secret", "login", "-o", "jsonpath={.data}"); got != want {
			t.Errorf("the Secret has %s, want %s", got, want)
		}
		w.plan(noChanges)
		return output
	}
	apply("old", `a = "1", b = "2"`, `{"a":"MQ==","b":"Mg=="}`)
	apply("new", `a = "1"`, `{"a":"MQ=="}`)
	w.cluster.Send(t, http.MethodPatch, "/api/v1/namespaces/default/secrets/login", `{"stringData": {"a": "hunter2"}}`)
	expectHidden(t, apply("new", `a = "1"`, `{"a":"MQ=="}`), "hunter2")
}

func TestReleaseOfTheUsersOwnMovesInWithItsValues(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t)
	chart := w.chart("moved", "1.0.0", nil)
	w.publish("moved", chart)
	w.write("main.tf", fmt.Sprintf("resource \"helm_release\" \"own\" {\n  name = \"moved\"\n  chart = %q\n  values = [\"size: 5\"]\n}\n", chart))
	w.apply()

	w.operator("size = 5")
	expectText(t, w.plan(invalid), "add a moved block")
	w.write("moved.tf", "moved {\n  from = helm_release.own\n  to = module.operator.helm_release.this\n}\n")
	w.operator("")
	expectText(t, w.plan(invalid), "would lose them: size", "helm_reset_values")
	w.operator("size = 5")
	expectText(t, w.apply(), " 0 destroyed")

	// After these, no record of the release is Terraform's.
	for range 3 {
		w.must(w.cluster.Command(t, "helm", "upgrade", "moved", chart, "--set", "size=6", "--history-max", "1", "--server-side=false").Run())
	}
	w.expectData("moved", "values", `[6,"nobody","",{"team":"a"},["a"]]`)
	expectText(t, w.apply(), "Someone has changed the values of the release")
	w.expectData("moved", "values", `[5,"nobody","",{"team":"a"},["a"]]`)
	w.plan(noChanges)
}
