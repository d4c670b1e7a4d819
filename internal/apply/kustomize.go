package apply

import (
	"cmp"
	"errors"
	"os/exec"
	"regexp"
	"strings"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"
)

func kustomize(input Input) ([]byte, error) {
	options := krusty.MakeDefaultOptions()
	options.Reorder = krusty.ReorderOptionUnspecified
	helm := &options.PluginConfig.HelmConfig
	helm.Enabled, helm.Command = input.EnableHelm, cmp.Or(input.HelmCommand, "helm")
	resources, err := krusty.MakeKustomizer(options).Run(filesys.MakeFsOnDisk(), input.Kustomize)
	var data []byte
	if err == nil {
		data, err = resources.AsYaml()
	}
	if err != nil {
		return nil, explain(err.Error(), helm.Command)
	}
	return data, nil
}

// explain words one of kustomize's errors. Those about Helm have their cause behind text that may quote a Secret.
func explain(message, helm string) error {
	if strings.Contains(message, "must specify --enable-helm") {
		return errors.New("the kustomization has helmCharts; pass --enable-helm to let it run helm")
	}
	if strings.Contains(message, "unable to run: '") {
		if _, err := exec.LookPath(helm); err != nil {
			return errors.New("helmCharts need helm, and " + helm + " cannot be run; install it, or name it with --helm-command")
		}
		if said := regexp.MustCompile(`Error: .*`).FindString(message); said != "" {
			return errors.New("helm failed: " + withoutDump(strings.TrimPrefix(said, "Error: ")))
		}
	}
	return errors.New(withoutDump(message))
}
