package install_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"sigs.k8s.io/yaml"

	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
	switched "github.com/crd2sdk/crd2sdk/tests/internal/sdks/chart-switched/out"
)

func TestRendersWhatHelmRenders(t *testing.T) {
	t.Parallel()
	rig.Need(t, "helm")
	c := rig.Shared(t)
	s, repo, namespace := c.Stack(t), publish(t, "chart-switched", "1.2.0"), c.Namespace(t)
	layers := []string{
		"{crds: {enabled: false, keep: false}, a: first, b: first, c: first, replicas: 7, token: from-a-secret-file}",
		"{b: second, c: second}",
		"{c: untyped, replicas: 8, labels: {extra: x}}",
		"{replicas: 0, debug: false, flags: [], password: a-secret-value}",
	}
	labels := pulumi.Map{"extra": pulumi.String("x")}
	// The provider that the rig builds is older than 4.30, and drops every null.
	if os.Getenv("KUBERNETES_PROVIDER") != "" {
		labels["team"], layers = nil, append(layers, "labels: {team: null}")
	}
	program := func(ctx *pulumi.Context) error {
		return only(switched.NewSwitched(ctx, "values", &switched.SwitchedArgs{
			Replicas: pulumi.Int(0), Debug: pulumi.Bool(false), Flags: pulumi.StringArray{},
			Password: pulumi.ToSecret(pulumi.String("a-secret-value")).(pulumi.StringOutput),
			HelmOptions: &switched.ReleaseArgs{
				Namespace: pulumi.String(namespace), RepositoryOpts: &switched.RepositoryOptsArgs{Repo: pulumi.String(repo)},
				ValueYamlFiles: pulumi.ToSecret(files(layers[0], layers[1])).(pulumi.AssetOrArchiveArrayOutput),
				Values:         pulumi.Map{"c": pulumi.String("untyped"), "replicas": pulumi.Int(8), "labels": labels},
			},
		}))
	}
	s.Deploy(program).Must(t)
	settled(t, s, program)

	helm := exec.CommandContext(t.Context(), "helm", "template", "values", chartFolder("chart-switched"), "-f", "-")
	helm.Stdin = strings.NewReader(strings.Join(layers, "\n---\n"))
	rendered, err := helm.Output()
	check(t, err)
	var want, got struct{ Data struct{ Values string } }
	check(t, yaml.Unmarshal(rendered, &want))
	if c.Get(t, "/api/v1/namespaces/"+namespace+"/configmaps/values", &got); got != want || !strings.Contains(got.Data.Values, `"flags":[]`) {
		t.Errorf("\n got %v\nwant %v", got, want)
	}

	// Secrets show in an export, but only as the plaintext of a secret.
	var state any
	data, err := json.Marshal(s.Resources())
	check(t, err)
	check(t, json.Unmarshal(data, &state))
	if open := outsideSecrets(state) + s.Output(); strings.Contains(open, "a-secret") {
		t.Errorf("a secret is in the open:\n%s", open)
	}
}

func outsideSecrets(value any) (text string) {
	switch value := value.(type) {
	case string:
		return value + "\n"
	case []any:
		for _, item := range value {
			text += outsideSecrets(item)
		}
	case map[string]any:
		for key, entry := range value {
			if key != "plaintext" {
				text += outsideSecrets(entry)
			}
		}
	}
	return text
}
