package terraform_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

func gadgetPath(name string) string {
	return "/apis/lab.example.com/v1/namespaces/default/gadgets/" + name
}

func (w *workspace) uid(name string) string {
	w.t.Helper()
	return w.cluster.Kubectl(w.t, "get", "gadget", name, "-o", "jsonpath={.metadata.uid}")
}

func TestDriftShowsFieldByField(t *testing.T) {
	t.Parallel()
	main := gadget("drifter", `{ mode = "fast", size = 1, ratio = 0.5, note = "mine", owner = { name = "me", token = sensitive("hunter2") }, tags = [sensitive("hunter2"), "b"], labels = tomap({ a = "b", c = sensitive("hunter2") }) }`)
	main = strings.Replace(main, `name = "drifter" }`, `name = "drifter", finalizers = ["example.com/mine"] }`+"\n  ignore_fields = [\"spec.ratio\"]", 1)
	w := gadgetWorkspace(t, main+`output "phase" { value = try(module.drifter.status.phase, "none") }`)
	expectText(t, w.apply(), `phase = "none"`)
	patch := func(body string) { w.cluster.Send(t, http.MethodPatch, gadgetPath("drifter"), body) }

	// None of these is a field that the configuration sets and minds.
	patch(`{"metadata": {"labels": {"a": "b"}, "finalizers": ["example.com/theirs", "example.com/mine"]}, "spec": {"code": 301, "ratio": 2}}`)
	w.plan(noChanges)

	patch(`{"spec": {"size": 7, "note": null, "owner": {"token": "hunter3"}, "tags": ["a", "hunter2", "b"], "labels": {"a": "x"}}}`)
	expectHidden(t, w.plan(changes, "-destroy"), "hunter")
	w.cluster.Send(t, http.MethodPatch, gadgetPath("drifter/status"), `{"status": {"phase": "Running", "echo": "hunter2"}}`)
	output := w.apply()
	expectText(t, output, "size = 7 -> 1", `note = null -> "mine"`, "token = (sensitive value)", `phase = "Running"`, "0 added, 1 changed")
	expectHidden(t, output, "hunter")
	if got := w.cluster.Kubectl(t, "get", "gadget", "drifter", "-o", "jsonpath={.spec.size} {.spec.code} {.spec.ratio} {.spec.tags}"); got != `1 301 2 ["hunter2","b"]` {
		t.Errorf("after the apply the gadget has %s", got)
	}
	w.plan(noChanges)
}

// policy refuses any gadget of a name whose note is "refused", and quotes its token.
const policy = `
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: %[1]s}
spec:
  matchConstraints: {resourceRules: [{apiGroups: [lab.example.com], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [gadgets], resourceNames: [%[1]s]}]}
  validations: [{expression: "object.spec.note != 'refused'", messageExpression: "'no luck with ' + object.spec.owner.token"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: %[1]s}
spec: {policyName: %[1]s, validationActions: [Deny]}
`

func TestRefusedChangeShowsAgain(t *testing.T) {
	t.Parallel()
	noted := func(note string) string {
		return gadget("judged", `{ mode = "fast", note = "`+note+`", owner = { token = sensitive("hunter2") } }`)
	}
	w := gadgetWorkspace(t, noted("fine"))
	w.apply()
	w.cluster.Apply(t, fmt.Sprintf(policy, "judged"))
	rig.Eventually(t, "the policy", func() bool {
		status, _, _ := w.cluster.Do(t.Context(), http.MethodPatch, gadgetPath("judged?dryRun=All"), []byte(`{"spec": {"note": "refused"}}`))
		return status != http.StatusOK
	})
	w.write("main.tf", noted("refused"))
	output := w.failedApply()
	expectText(t, output, "no luck with (redacted)")
	expectHidden(t, output, "hunter2")
	expectText(t, w.plan(changes, "-refresh=false"), `note = "fine" -> "refused"`)
}

func TestWaitThatFailsLosesNothingAndIsRepeated(t *testing.T) {
	t.Parallel()
	sized := func(size int) string {
		return strings.Replace(gadget("slow", fmt.Sprintf(`{ mode = "fast", size = %d }`, size)), "  spec =", "  wait_for_conditions = { Ready = \"True\" }\n  wait_timeout = \"1s\"\n  spec =", 1)
	}
	w := gadgetWorkspace(t, sized(0))
	ready := func(generation int) {
		w.cluster.Send(t, http.MethodPatch, gadgetPath("slow/status"), fmt.Sprintf(`{"status": {"conditions": [{"type": "Ready", "status": "True", "observedGeneration": %d}]}}`, generation))
	}
	expectText(t, w.failedApply(), "gave up waiting for the condition Ready=True", "the next apply takes it up")
	uid := w.uid("slow")
	w.write("main.tf", sized(1))
	ready(2)
	w.apply()

	w.write("main.tf", sized(2))
	expectText(t, w.failedApply(), "about an earlier generation")
	w.plan(changes)
	ready(3)
	w.apply()
	if w.plan(noChanges); w.uid("slow") != uid {
		t.Error("the gadget was replaced")
	}
}

func TestOthersObjectIsReadAndNotTaken(t *testing.T) {
	t.Parallel()
	w := gadgetWorkspace(t, "")
	w.apply()
	w.cluster.Apply(t, "{apiVersion: lab.example.com/v1, kind: Gadget, metadata: {name: theirs}, spec: {mode: fast, size: 3}}\n---\n"+
		"{apiVersion: v1, kind: Secret, metadata: {name: theirs}, stringData: {password: hunter2}}")
	w.write("main.tf", gadget("theirs", `{ mode = "fast", size = 4 }`))
	w.run(0, "get")
	expectText(t, w.failedApply(), `Import it with the ID "lab.example.com/v1/Gadget/theirs"`)

	w.write("main.tf", `
data "crd2sdk_object" "gadget" {
  api_version = "lab.example.com/v1"
  kind        = "Gadget"
  name        = "theirs"
}
data "crd2sdk_object" "secret" {
  api_version = "v1"
  kind        = "Secret"
  name        = "theirs"
}
output "size" { value = data.crd2sdk_object.gadget.object.spec.size }
output "secret" { value = data.crd2sdk_object.secret.object }
output "length" { value = nonsensitive(length(base64decode(data.crd2sdk_object.secret.secret_data.password))) }`)
	output := w.apply()
	expectText(t, output, "size = 3", "length = 7")
	expectHidden(t, output, "aHVudGVyMg")
}

func TestPatchesLeaveEachOtherAndTheirOwnerAlone(t *testing.T) {
	t.Parallel()
	owner := gadget("patched", `{ mode = "fast", note = "mine" }`)
	patch := func(name, spec string) string {
		return strings.NewReplacer(`{ name = "`+name+`" }`, "{ name = module.patched.name }\n  patch_existing = true").Replace(gadget(name, spec))
	}
	w := gadgetWorkspace(t, owner+patch("first", "{ ratio = 2 }")+patch("second", "{ code = 301 }"))
	expectSpec := func(want string) {
		t.Helper()
		if w.apply(); w.cluster.Kubectl(t, "get", "gadget", "patched", "-o", "jsonpath={.spec}") != want {
			t.Errorf("the spec is not %s", want)
		}
		w.plan(noChanges)
	}
	expectSpec(`{"code":301,"mode":"fast","note":"mine","ratio":2,"size":7}`)
	w.write("main.tf", owner+strings.Replace(patch("second", `{ mode = "fast" }`), "patch_existing = true", "", 1))
	expectText(t, w.plan(invalid), "is someone else's")
	w.write("main.tf", owner+patch("second", "{ lit = false }"))
	expectSpec(`{"lit":false,"mode":"fast","note":"mine","size":7}`)
}

func TestOnlyANewNameReplaces(t *testing.T) {
	t.Parallel()
	named := func(name string) string {
		return strings.Replace(gadget("named", `{ mode = "fast" }`), `name = "named" }`, "name = "+name+" }", 1) +
			// The server stores this quantity otherwise than it was sent.
			`resource "crd2sdk_object" "quota" { manifest = { apiVersion = "v1", kind = "ResourceQuota", metadata = { name = "named" }, spec = { hard = { cpu = "2000m" } } } }`
	}
	w := gadgetWorkspace(t, named("local.later.text"))
	w.apply()
	uid := w.uid("late")
	expectText(t, w.run(0, "apply", "-auto-approve", "-replace=terraform_data.later"), `name = "late" -> (known after apply)`)
	w.write("main.tf", named(`"late", namespace = "default"`))
	if w.apply(); w.uid("late") != uid {
		t.Error("the gadget was replaced")
	}
	w.plan(noChanges)

	w.write("main.tf", named(`"renamed"`))
	expectText(t, w.apply(), "must be replaced")
	if w.cluster.Get(t, gadgetPath("late"), nil) || !w.cluster.Get(t, gadgetPath("renamed"), nil) {
		t.Error("the gadget has not been renamed")
	}
}
