package apply_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"testing"

	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

// forever is a timeout that no test outlives: a command that ends under it has not waited for its deadline.
const forever = "--timeout=24h"

func configMapPath(namespace, name string) string {
	return "/api/v1/namespaces/" + namespace + "/configmaps/" + name
}

func TestTheRestGoesOnWhileAWebhookIsLate(t *testing.T) {
	t.Parallel()
	const g, other = group("late.example.com"), group("prompt.example.com")
	c, w := rig.Shared(t), rig.NewWebhook(t)
	home := c.Namespace(t)
	p := start(t, c, stream(g.widget("a", ""), other.widget("b", ""), g.webhook(w), g.crd(""), other.crd("")), crd2sdk, "apply", "-n", home)
	p.await("widget.late.example.com/a is waiting for the admission webhook")
	p.await("widget.prompt.example.com/b serverside-applied")
	w.Set(rig.Up)
	p.expect(0, "widget.late.example.com/a serverside-applied")
	if len(w.Admitted()) != 1 {
		t.Errorf("the webhook must have judged the widget once: %v", w.Admitted())
	}
}

func TestAKindThatAnOperatorRegistersLater(t *testing.T) {
	t.Parallel()
	const g = group("selfmade.example.com")
	c := rig.Shared(t)
	p := start(t, c, g.widget("a", ""), crd2sdk, "apply")
	p.await("nothing in the input or the cluster defines kind Widget in selfmade.example.com/v1")
	c.Apply(t, g.crd(""))
	p.expect(0)
	if !c.Get(t, g.path("default", "a"), nil) {
		t.Error("the widget is not in the default namespace")
	}
}

func TestANewFieldAndItsCRDInOneRun(t *testing.T) {
	t.Parallel()
	const g = group("upgrade.example.com")
	c := rig.Shared(t)
	start(t, c, stream(g.widget("a", "size: 1"), g.crd("size: {type: integer}")), crd2sdk, "apply").expect(0)
	start(t, c, stream(g.widget("a", "colour: red"), g.crd("colour: {type: string}, size: {type: integer}")), crd2sdk, "apply").expect(0)
	if got := c.Kubectl(t, "get", "widgets."+string(g), "a", "-o", "jsonpath={.spec}"); got != `{"colour":"red"}` {
		t.Errorf("spec is %s", got)
	}
}

func TestFailuresAreReportedAtOnceAndStopNothing(t *testing.T) {
	t.Parallel()
	const g = group("denied.example.com")
	c, w := rig.Shared(t), rig.NewWebhook(t)
	home := c.Namespace(t)
	w.Set(rig.Up)
	w.Deny("no widgets today: failed calling webhook \"x\"")
	start(t, c, stream(
		g.widget("a", ""), g.crd(""), g.webhook(w), configMap("fine", ""),
		`{apiVersion: apiextensions.k8s.io/v1beta1, kind: CustomResourceDefinition, metadata: {name: olds.old.example.com},
  spec: {group: old.example.com, version: v1, names: {kind: Old, plural: olds}}}`,
		`{apiVersion: old.example.com/v1, kind: Old, metadata: {name: a}}`,
		`{apiVersion: denied.example.com/v2, kind: Widget, metadata: {name: b}}`,
		`{apiVersion: apps/v1, kind: Deploymnet, metadata: {name: a}}`,
		`{apiVersion: batch/v1beta1, kind: CronJob, metadata: {name: a}}`,
		`{apiVersion: v1, kind: ConfigMap, metadata: {name: typo}, dta: {}}`,
	), crd2sdk, "apply", "-n", home, forever).expect(1,
		"7 of 10 objects failed:\n  <stdin>:1:1: widget.denied.example.com/a: admission webhook",
		"no widgets today",
		"the server no longer serves apiextensions.k8s.io/v1beta1",
		"does not know kind Old, because its CRD, at <stdin>:13:1, was refused",
		"does not serve denied.example.com/v2; it serves: v1",
		"nothing in the input or the cluster defines kind Deploymnet in apps/v1",
		"defines kind CronJob in batch/v1beta1; the cluster has it in batch/v1",
		".dta: field not declared",
	)
	if !c.Get(t, configMapPath(home, "fine"), nil) || c.Get(t, g.path(home, "a"), nil) {
		t.Error("the ConfigMap must be in, and the widget out")
	}
	start(t, c, configMap("a", ""), crd2sdk, "apply", "-n", "nowhere", forever).expect(1, `defines namespace "nowhere"`)
	start(t, c, configMap("a", ""), crd2sdk, "apply", "--kubeconfig", c.GuestKubeconfig, forever).expect(1, "is forbidden")
}

func TestDeadline(t *testing.T) {
	t.Parallel()
	for _, command := range []string{"apply", "wait"} {
		start(t, rig.Shared(t), group("never.example.com").widget("a", ""), crd2sdk, command, "--timeout=2s").expect(1,
			"gave up waiting for the CustomResourceDefinition", "nothing in the input or the cluster defines kind Widget", "1 of 1 objects failed")
	}
}

func TestBadInputWritesNothing(t *testing.T) {
	t.Parallel()
	c := rig.Shared(t)
	home := c.Namespace(t)
	for bad, message := range map[string]string{
		"a: [": "<stdin>:3: invalid YAML",
		`{apiVersion: v1, kind: ConfigMap, metadata: {name: b, namespace: default}}`: `<stdin>:3:1: configmap/b is in namespace "default", but --namespace says`,
	} {
		start(t, c, stream(configMap("a", ""), bad), crd2sdk, "apply", "-n", home).expect(2, message)
	}
	start(t, c, configMap("a", ""), crd2sdk, "apply", "-n", home, "--context", "other").expect(2, `context "other" does not exist`)
	start(t, c, "", crd2sdk, "apply").expect(2, "pass either -f or -k")
	if c.Get(t, configMapPath(home, "a"), nil) {
		t.Error("an object was written")
	}
}

func TestDryRun(t *testing.T) {
	t.Parallel()
	const g = group("dry.example.com")
	c := rig.Shared(t)
	manifests := stream(g.widget("a", ""), configMap("a", ""), g.crd(""), namespace("dry"))
	start(t, c, manifests, crd2sdk, "apply", "-n", "dry", "--dry-run=server").expect(0,
		"namespace/dry serverside-applied (server dry run)\n",
		"configmap/a serverside-applied (server dry run): checked in namespace default",
		"widget.dry.example.com/a serverside-applied (server dry run): not checked")
	start(t, c, manifests, crd2sdk, "apply", "--dry-run=client").expect(0, "configmap/a parsed (client dry run)")
	if c.Get(t, "/api/v1/namespaces/dry", nil) || c.Get(t, rig.CRDs+"widgets."+string(g), nil) || c.Get(t, configMapPath("default", "a"), nil) {
		t.Error("a dry run wrote something")
	}
}

func expectData(t *testing.T, c *rig.Cluster, home string, want map[string]string) {
	t.Helper()
	var live struct{ Data map[string]string }
	if !c.Get(t, configMapPath(home, "a"), &live) || !maps.Equal(live.Data, want) {
		t.Errorf("data is %v, want %v", live.Data, want)
	}
}

func TestObjectsThatKubectlApplied(t *testing.T) {
	t.Parallel()
	c := rig.Shared(t)
	for _, flags := range [][2]string{
		{"--server-side=false", "--field-manager=kubectl"},
		{"--server-side=false", "--field-manager=pipeline"},
		{"--server-side", "--field-manager=kubectl"},
	} {
		home := c.Namespace(t)
		start(t, c, configMap("a", "changed: old, dropped: old, later: old"), "kubectl", "apply", "-n", home, flags[0]).expect(0)
		start(t, c, configMap("a", "changed: new, later: old"), crd2sdk, "apply", "-n", home, flags[1]).expect(0)
		expectData(t, c, home, map[string]string{"changed": "new", "later": "old"})
		start(t, c, configMap("a", "changed: new"), crd2sdk, "apply", "-n", home, flags[1]).expect(0)
		expectData(t, c, home, map[string]string{"changed": "new"})
	}

	home := c.Namespace(t)
	start(t, c, configMap("a", "k: old"), "kubectl", "apply", "-n", home).expect(0)
	exported := strings.Replace(c.Kubectl(t, "get", "configmap", "a", "-n", home, "-o", "yaml", "--show-managed-fields"), "k: old", "k: new", 1)
	start(t, c, exported, crd2sdk, "apply").expect(0)
	expectData(t, c, home, map[string]string{"k": "new"})
}

func TestConflicts(t *testing.T) {
	t.Parallel()
	c := rig.Shared(t)
	home := c.Namespace(t)
	start(t, c, configMap("a", "k: theirs"), crd2sdk, "apply", "-n", home, "--field-manager=them").expect(0)
	start(t, c, configMap("a", "k: ours"), crd2sdk, "apply", "-n", home, forever).expect(1, `conflict with "them"`, "--force-conflicts")
	expectData(t, c, home, map[string]string{"k": "theirs"})
	start(t, c, stream(configMap("a", "k: first"), configMap("a", "k: ours")), crd2sdk, "apply", "-n", home, "--force-conflicts").
		expect(0, "<stdin>:3:1: warning: configmap/a is also at <stdin>:1:1")
	expectData(t, c, home, map[string]string{"k": "ours"})
}

func TestAWebhookThatQuotesASecret(t *testing.T) {
	t.Parallel()
	c := rig.Shared(t)
	home := c.Namespace(t)
	w := rig.NewWebhookFor(t, http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
		var review struct {
			Request struct {
				UID, Name string
				Object    struct{ Data map[string][]byte }
			}
		}
		_ = json.NewDecoder(request.Body).Decode(&review)
		encoded, _ := json.Marshal(review.Request.Object.Data)
		quote := fmt.Sprintf("%s is weak, in %s", review.Request.Object.Data["password"], encoded)
		response.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(response, `{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview",
			"response": {"uid": %q, "allowed": %t, "status": {"message": %q}, "warnings": [%[3]q]}}`, review.Request.UID, review.Request.Name == "warned", quote)
	}))
	w.Set(rig.Up)
	c.Apply(t, fmt.Sprintf(`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: secrets},
  webhooks: [{name: secrets.example.com, admissionReviewVersions: [v1], sideEffects: None, clientConfig: {url: %q, caBundle: %s},
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %s}},
    rules: [{apiGroups: [""], apiVersions: [v1], resources: [secrets], operations: [CREATE]}]}]}`, w.URL, w.CABundle, home))
	const denied = `{apiVersion: v1, kind: Secret, metadata: {name: denied}, stringData: {password: hunter2}}`
	rig.Eventually(t, "the webhook to take effect", func() bool { return start(t, c, denied, crd2sdk, "wait", "-n", home).exitCode() == 1 })

	p := start(t, c, stream(denied, `{apiVersion: v1, kind: Secret, metadata: {name: warned}, data: {password: aHVudGVyMg==}}`),
		crd2sdk, "apply", "-n", home).expect(1, "denied the request: (redacted) is weak", "Warning: secret/warned: (redacted) is weak")
	if strings.Contains(p.output(), "hunter2") || strings.Contains(p.output(), "aHVudGVyMg") {
		t.Errorf("the password was printed:\n%s", p.output())
	}
}

func TestWait(t *testing.T) {
	t.Parallel()
	const g = group("wait.example.com")
	c, w := rig.Shared(t), rig.NewWebhook(t)
	c.Apply(t, g.webhook(w))
	p := start(t, c, g.widget("a", ""), crd2sdk, "wait", "-n", "awaited")
	p.await("is waiting for the CustomResourceDefinition")
	c.Apply(t, g.crd(""))
	p.await("is waiting for its namespace")
	c.Apply(t, namespace("awaited"))
	p.await("is waiting for the admission webhook")
	w.Set(rig.Up)
	p.expect(0, "widget.wait.example.com/a would be accepted")
	if admitted := w.Admitted(); len(admitted) != 1 || !admitted[0].DryRun || c.Get(t, g.path("awaited", "a"), nil) {
		t.Errorf("wait must send one dry run and store nothing: %v", admitted)
	}

	// A namespace that comes with the resources must not hide their webhook.
	w.Deny("no widgets today")
	start(t, c, stream(g.widget("a", ""), namespace("future")), crd2sdk, "wait", "-n", "future", forever).expect(1, "no widgets today")
}
