package apply_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

const hook = "annotations: {helm.sh/hook: 'post-install,post-upgrade'}"

func podSpec(image string) string {
	return fmt.Sprintf(`{restartPolicy: Never, containers: [{name: a, image: example.com/a:1, args: [%q]}]}`, image)
}

func job(metadata, argument string) string {
	return fmt.Sprintf(`{apiVersion: batch/v1, kind: Job, metadata: {%s}, spec: {template: {spec: %s}}}`, metadata, podSpec(argument))
}

// finish does what the Job controller would.
func finish(t *testing.T, c *rig.Cluster, namespace, name string) {
	const now = `"2030-01-01T00:00:00Z"`
	c.Send(t, http.MethodPatch, "/apis/batch/v1/namespaces/"+namespace+"/jobs/"+name+"/status", `{"status": {"startTime": `+now+`, "completionTime": `+now+
		`, "succeeded": 1, "conditions": [{"type": "SuccessCriteriaMet", "status": "True"}, {"type": "Complete", "status": "True"}]}}`)
}

func TestAChangedHookReplacesItsEndedRun(t *testing.T) {
	t.Parallel()
	c := rig.Shared(t)
	home := c.Namespace(t)
	apply := func(manifests string, args ...string) *process {
		return start(t, c, manifests, crd2sdk, append([]string{"apply", "-n", home, forever}, args...)...)
	}
	live := func(object string) string {
		return c.Kubectl(t, "get", "-n", home, object, "-o", "jsonpath={.metadata.uid} {..args}")
	}
	pod := func(argument string) string {
		return `{apiVersion: v1, kind: Pod, metadata: {name: check, ` + hook + `}, spec: ` + podSpec(argument) + `}`
	}
	apply(stream(job("name: migrate, "+hook, "one"), job("name: plain", "one"), pod("one"))).expect(0)
	first, plain := live("job/migrate"), live("job/plain")

	running := apply(job("name: migrate, "+hook, "two"))
	running.await("job.batch/migrate is waiting for its earlier run to end")
	if live("job/migrate") != first {
		t.Error("a hook that was running has been replaced")
	}
	finish(t, c, home, "migrate")
	running.expect(0, "replaced the earlier run")
	second := live("job/migrate")
	if !strings.HasSuffix(second, `["two"]`) {
		t.Errorf("the hook is %s", second)
	}

	// An unchanged hook, a dry run, a new hook that is invalid, and a Job that is no hook all leave the ended run alone.
	finish(t, c, home, "migrate")
	finish(t, c, home, "plain")
	apply(job("name: migrate, "+hook, "two")).expect(0)
	apply(job("name: migrate, "+hook, "three"), "--dry-run=server").expect(0, "would replace the earlier run")
	apply(strings.Replace(job("name: migrate, "+hook, "three"), "Never", "Sometimes", 1)).expect(1, "restartPolicy")
	apply(job("name: plain", "two")).expect(1, "field is immutable")
	apply(job("name: plain, "+hook, "two")).expect(1, "is no Helm hook")
	if live("job/migrate") != second || live("job/plain") != plain {
		t.Error("an ended Job has been replaced")
	}

	c.Send(t, http.MethodPatch, "/api/v1/namespaces/"+home+"/pods/check/status", `{"status": {"phase": "Failed"}}`)
	if apply(pod("two")).expect(0); !strings.HasSuffix(live("pod/check"), `["two"]`) {
		t.Errorf("the pod is %s", live("pod/check"))
	}
}

func TestGenerateNameHoldsNothingBack(t *testing.T) {
	t.Parallel()
	c := rig.Shared(t)
	home := c.Namespace(t)
	manifests := stream(job("generateName: plain-", "a"), job("generateName: hook-, "+hook, "a"), job("generateName: other-, "+hook, "a"), configMap("rest", ""))
	start(t, c, manifests, crd2sdk, "apply", "--dry-run=client").expect(1, "job.batch/plain-: it has only metadata.generateName")
	start(t, c, manifests, crd2sdk, "apply", "-n", home).expect(1, "1 of 4 objects failed", "<stdin>:1:1: job.batch/plain-: it has only metadata.generateName")
	jobs := c.Kubectl(t, "get", "jobs", "-n", home, "-o", "name")
	if !c.Get(t, configMapPath(home, "rest"), nil) || strings.Count(jobs, "\n") != 2 || strings.Contains(jobs, "plain") {
		t.Errorf("the rest is not applied; the jobs are:\n%s", jobs)
	}
}

func TestAnEmptiedObjectNamesTheServersBug(t *testing.T) {
	t.Parallel()
	const g = group("emptied.example.com")
	c := rig.Shared(t)
	start(t, c, stream(g.crd("size: {type: integer}, tls: {type: object, properties: {secret: {type: string}}}"), g.widget("w", "size: 1, tls: {secret: a}")), crd2sdk, "apply").expect(0)
	start(t, c, g.widget("w", "size: 1, tls: {}"), crd2sdk, "apply").expect(1, "a bug of server-side apply", "Leave spec.tls out")
	// The advice works.
	start(t, c, g.widget("w", "size: 1"), crd2sdk, "apply").expect(0)
	start(t, c, g.widget("w", "size: 1, tls: {}"), crd2sdk, "apply").expect(0)
}

func TestKustomizeWithHelmCharts(t *testing.T) {
	t.Parallel()
	rig.Need(t, "helm")
	c, dir := rig.Shared(t), t.TempDir()
	home := c.Namespace(t)
	write := func(name, text string) {
		name = filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		} else if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("kustomization.yaml", "helmCharts: [{name: demo, valuesInline: {password: hunter2}}]")
	write("charts/demo/Chart.yaml", "{apiVersion: v2, name: demo, version: 1.0.0}")
	write("charts/demo/values.yaml", "{}")
	write("charts/demo/templates/map.yaml", configMap("demo", ""))
	apply := func(args ...string) *process {
		return start(t, c, "", crd2sdk, append([]string{"apply", "-n", home, "-k", dir}, args...)...)
	}
	apply().expect(2, "pass --enable-helm")
	apply("--enable-helm", "--helm-command", filepath.Join(dir, "none")).expect(2, "cannot be run")
	apply("--enable-helm").expect(0, "configmap/demo serverside-applied")
	write("charts/demo/templates/map.yaml", `{{ required "set a size" .Values.size }}`)
	if p := apply("--enable-helm").expect(2, "helm failed", "set a size"); strings.Contains(p.output(), "hunter2") {
		t.Error(p.output())
	}
}
