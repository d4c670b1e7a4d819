package apply_test

import (
	"net/http"
	"testing"

	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
	"github.com/crd2sdk/crd2sdk/tests/internal/rig/cluster"
)

// TestWaitsForWhatControllersBring plays the controllers itself. It has a cluster of its own, because an API service
// that is down would hold up the others' discovery.
func TestWaitsForWhatControllersBring(t *testing.T) {
	t.Parallel()
	rig.Need(t, cluster.Programs...)
	started, err := cluster.StartWithout()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(started.Stop)
	c := &rig.Cluster{Cluster: started}

	const g = group("aggregated.example.com")
	service := `{apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1.` + string(g) + `}, spec: {group: ` + string(g) +
		`, version: v1, groupPriorityMinimum: 100, versionPriority: 100, insecureSkipTLSVerify: true, service: {name: absent, namespace: default}}}`
	start(t, c, stream(g.widget("a", ""), service), crd2sdk, "apply", "--dry-run=server").expect(0, "its API service is not installed yet")

	c.Apply(t, stream(namespace("counted"), `{apiVersion: v1, kind: ResourceQuota, metadata: {name: q, namespace: counted}, spec: {hard: {configmaps: "1"}}}`))
	// The server enforces a quota by its status, which here lacks the usage.
	const quota = "/api/v1/namespaces/counted/resourcequotas/q/status"
	c.Send(t, http.MethodPatch, quota, `{"status": {"hard": {"configmaps": "1"}}}`)
	p := start(t, c, stream(g.widget("a", ""), service, namespace("fresh"), configMap("a, namespace: counted", ""),
		`{apiVersion: v1, kind: Pod, metadata: {name: a, namespace: fresh}, spec: `+podSpec("a")+`}`), crd2sdk, "apply", forever)
	p.await("pod/a is waiting for its namespace's default service account")
	p.await("configmap/a is waiting for its namespace's quota")
	p.await("widget.aggregated.example.com/a is waiting for its API service")
	start(t, c, g.widget("b", ""), crd2sdk, "apply", "--timeout=0").expect(1, "kubectl get apiservices")

	c.Send(t, http.MethodPost, "/api/v1/namespaces/fresh/serviceaccounts", `{"metadata": {"name": "default"}}`)
	c.Send(t, http.MethodPatch, quota, `{"status": {"used": {"configmaps": "0"}}}`)
	// With no service, the API server answers for the group itself.
	c.Send(t, http.MethodPatch, "/apis/apiregistration.k8s.io/v1/apiservices/v1."+string(g), `{"spec": {"service": null, "insecureSkipTLSVerify": null}}`)
	c.Apply(t, g.crd(""))
	p.expect(0, "pod/a serverside-applied", "configmap/a serverside-applied", "widget.aggregated.example.com/a serverside-applied")

	// Waiting cannot change these.
	start(t, c, configMap("b, namespace: counted", ""), crd2sdk, "apply", forever).expect(1, "exceeded quota")
	start(t, c, `{apiVersion: v1, kind: Pod, metadata: {name: b, namespace: fresh}, spec: {serviceAccountName: nobody, containers: [{name: a, image: a}]}}`,
		crd2sdk, "apply", forever).expect(1, `serviceaccount "nobody" not found`)
}
