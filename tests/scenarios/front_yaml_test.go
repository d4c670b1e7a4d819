package scenarios

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

// yamlPackages has, for each SDK, the function that adds its package once and returns the folder of that project.
var yamlPackages sync.Map

// configOf takes the folder of a sample or a fixture.
func configOf(sdk string) string {
	if sample := rig.Path("crds/" + sdk + "/" + config.FileName); slices.Contains(sdkFolders(), "crds/"+sdk) {
		return sample
	}
	return fixture(sdk + "/" + config.FileName)
}

// addPackage does what a user does first.
func (s *site) addPackage(sdk string) string {
	add, _ := yamlPackages.LoadOrStore(sdk, sync.OnceValue(func() string {
		dir := must(os.MkdirTemp(work, "package-"))
		check(os.WriteFile(filepath.Join(dir, "Pulumi.yaml"), []byte("{name: rig, runtime: yaml}"), 0o600))
		command := s.cluster.Command(s, "pulumi", "package", "add", must(exec.LookPath(plugin)), "--", "--config", configOf(sdk))
		command.Dir = dir
		// The language host that the rig can build is older than the CLI, and fails the command's last step, which YAML does not need.
		output, _ := command.CombinedOutput()
		if written, _ := filepath.Glob(filepath.Join(dir, "sdks", "*", "*.yaml")); len(written) != 1 {
			panic(fmt.Sprintf("pulumi package add wrote %q:\n%s", written, output))
		}
		return dir
	}))
	return add.(func() string)()
}

// runYAML runs a program with the real `pulumi up`, so that the plugin constructs its kinds too.
func runYAML(s *site, op operation, p program) rig.Result {
	var plain program
	check(json.Unmarshal(must(json.Marshal(p)), &plain))
	dir, resources, packages := s.TempDir(), []string{}, map[string]string{}
	for _, d := range plain {
		if d.Form == generated && packages[d.SDK] == "" {
			sdks := filepath.Join(s.addPackage(d.SDK), "sdks")
			packages[d.SDK] = must(os.ReadDir(sdks))[0].Name()
			check(os.CopyFS(filepath.Join(dir, "sdks"), os.DirFS(sdks)))
		}
		// The order of the resources is the program's, so this is no map.
		resources = append(resources, fmt.Sprintf("%q: %s", d.Name, must(json.Marshal(yamlResource(d, packages[d.SDK])))))
	}
	check(os.WriteFile(filepath.Join(dir, "Pulumi.yaml"), []byte("{name: rig, runtime: yaml, resources: {\n"+strings.Join(resources, ",\n")+"}}"), 0o600))

	stack := s.stack.Auto
	args := map[operation][]string{preview: {"preview", "--diff"}, up: {"up", "--yes", "--skip-preview"}, deploy: {"up", "--yes"}}[op]
	command := s.cluster.Command(s, "pulumi", append(args, "--non-interactive", "--stack", stack.Name(), "--parallel", strconv.Itoa(s.stack.Parallel),
		"--config-file", filepath.Join(stack.Workspace().WorkDir(), "Pulumi."+stack.Name()+".yaml"))...)
	command.Dir = dir
	result := s.stack.Drive(command)
	result.Changes = map[string]int{}
	for _, planned := range regexp.MustCompile(`(\d+) to (create|update|replace|delete)`).FindAllStringSubmatch(result.Output, -1) {
		result.Changes[planned[2]] = must(strconv.Atoi(planned[1]))
	}
	return result
}

func yamlResource(d declaration, pkg string) object {
	token, properties, options := d.Type, yamlValue(d.Args).(object), object{}
	if d.Form == generated {
		folder, class := filepath.Split(d.Type)
		token = pkg + ":index:" + class
		for _, module := range must(gen.Load(context.Background(), must(config.Load(configOf(d.SDK))), gen.Options{})).Package.Modules {
			if module.Path+"/" == folder {
				token = pkg + ":" + module.Group + "/" + module.Version + ":" + class
			}
		}
	}
	if d.WaitFor != "" {
		properties["waitFor"] = []string{d.WaitFor}
	}
	if d.WaitForField != nil {
		properties["waitForField"] = d.WaitForField
	}
	if d.Provider != "" {
		options["providers"] = []string{"${" + d.Provider + "}"}
	}
	if d.DependsOn != nil {
		options["dependsOn"] = strings.Fields("${" + strings.Join(d.DependsOn, "} ${") + "}")
	}
	return object{"type": token, "properties": properties, "options": options}
}

func yamlValue(value any) any {
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			value[i] = yamlValue(item)
		}
	case object:
		switch value["$"] {
		case "secret":
			return object{"fn::secret": yamlValue(value["value"])}
		case "reference":
			return fmt.Sprintf("${%s.ref}", value["of"])
		case "output":
			path := value["of"].(string)
			for _, key := range value["path"].([]any) {
				path += "." + key.(string)
			}
			return object{"fn::toJSON": "${" + path + "}"}
		}
		entries := object{}
		for key, entry := range value {
			entries[key] = yamlValue(entry)
		}
		return entries
	}
	return value
}
