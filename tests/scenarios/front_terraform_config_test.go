package scenarios

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
)

// modules are those of one SDK.
type modules struct {
	dir string
	*model.Package
}

// terraformSDKs has, for each SDK, the function that generates its modules once.
var terraformSDKs sync.Map

func generateModules(cfg *config.Config) modules {
	cfg.Terraform.Out = must(os.MkdirTemp(work, "modules-"))
	return modules{cfg.Terraform.Out, must(gen.Generate(context.Background(), cfg, gen.Options{})).Package}
}

func makeTerraform(cfg *config.Config) string {
	made := generateModules(cfg)
	terraformSDKs.Store(made.dir, func() modules { return made })
	return made.dir
}

func modulesOf(sdk string) modules {
	generate, _ := terraformSDKs.LoadOrStore(sdk, sync.OnceValue(func() modules {
		return generateModules(must(rig.LoadConfig(must(filepath.Rel(rig.Path("."), filepath.Dir(configOf(sdk)))))))
	}))
	return generate.(func() modules)()
}

// configuration is a program in Terraform's JSON syntax.
type configuration struct {
	*site
	program   program
	blocks    object
	providers []string
	// addresses has the release or the object that each name stands for, by the name that it has in Pulumi.
	addresses map[string]string
	earlier   *configuration
}

// configure writes down what a Pulumi SDK finds out by itself: names, and that a resource depends on its operator.
func (s *site) configure(p program, earlier *configuration) *configuration {
	c := &configuration{site: s, blocks: object{}, addresses: map[string]string{}, earlier: cmp.Or(earlier, &configuration{}), providers: []string{"crd2sdk", "helm"}}
	check(json.Unmarshal(must(json.Marshal(p)), &c.program))
	// Terraform needs a provider until its last resource has gone.
	if slices.Contains(c.earlier.providers, "kubectl") || slices.ContainsFunc(p, func(d declaration) bool { return d.Form == untyped && d.GatedBy == "" }) {
		c.providers = append(c.providers, "kubectl")
	}
	for _, name := range c.providers {
		source := map[string]string{"crd2sdk": "crd2sdk/crd2sdk", "helm": "hashicorp/helm", "kubectl": "alekc/kubectl"}[name]
		c.put(object{"source": source}, "terraform", "required_providers", name)
	}
	c.provider("", s.cluster.Kubeconfig)
	for _, d := range c.program {
		c.declare(d)
	}
	return c
}

func (c *configuration) put(block any, keys ...string) {
	at := c.blocks
	for _, key := range keys[:len(keys)-1] {
		if at[key] == nil {
			at[key] = object{}
		}
		at = at[key].(object)
	}
	at[keys[len(keys)-1]] = block
}

func (c *configuration) add(block object, kind string) {
	list, _ := c.blocks[kind].([]object)
	c.blocks[kind] = append(list, block)
}

func (c *configuration) provider(alias string, kubeconfig any) {
	deadline := c.deadline
	for _, d := range c.program {
		if c.isInstall(d) {
			deadline = cmp.Or(d.Deadline, deadline)
		}
	}
	for _, name := range c.providers {
		block := object{"config_path": kubeconfig}
		if name == "helm" {
			block = object{"kubernetes": block}
		} else if name == "crd2sdk" && deadline != "" {
			block["wait_timeout"] = deadline
		}
		if alias != "" {
			block["alias"] = alias
		}
		c.add(object{name: block}, "provider")
	}
}

func (*configuration) isInstall(d declaration) bool {
	return d.Form == generated && !strings.Contains(d.Type, "/")
}

// label returns what others call a declaration. A component has none, since a module has no state of its own.
func (c *configuration) label(d declaration) string {
	switch {
	case d.Form == generated:
		return "module." + d.Name
	case d.Type == releaseToken:
		return "helm_release." + d.Name
	case d.Form == untyped && d.GatedBy == "":
		return "kubectl_manifest." + d.Name
	}
	return "crd2sdk_object." + d.Name
}

func (c *configuration) named(name string) declaration {
	return c.program[slices.IndexFunc(c.program, func(d declaration) bool { return d.Name == name })]
}

func (c *configuration) declare(d declaration) {
	args, _ := c.value(d.Args).(object)
	var block object
	label := c.label(d)
	switch c.addresses[d.Name] = label; {
	case d.Form == component:
		delete(c.addresses, d.Name)
		return
	case d.Type == providerToken:
		c.provider(d.Name, args["kubeconfig"])
		return
	case c.isInstall(d):
		block = c.install(d, args)
	case d.Form == generated:
		block = c.kind(d, args)
	case d.Type == releaseToken:
		repository, _ := args["repositoryOpts"].(object)
		block = object{"name": d.Parent, "chart": args["chart"], "version": args["version"], "namespace": args["namespace"], "repository": repository["repo"]}
	case d.Form == untyped && d.GatedBy == "":
		block = object{"yaml_body": string(must(json.Marshal(args))), "server_side_apply": true, "apply_only": d.RetainOnDelete}
	case d.Form == untyped:
		block = object{"manifest": args}
	default:
		parts := strings.Split(d.Type, ":")
		kind, isPatch := strings.CutSuffix(parts[2], "Patch")
		args["apiVersion"], args["kind"] = strings.TrimPrefix(parts[1], "core/"), kind
		block = object{"manifest": args, "patch_existing": isPatch}
	}
	after := []string{}
	for _, other := range c.program {
		installsIt := c.isInstall(other) && other.Provider == d.Provider && (other.SDK == d.GatedBy || other.SDK == d.SDK && !c.isInstall(d))
		if installsIt || slices.Contains(d.DependsOn, other.Name) {
			after = append(after, c.label(other))
		}
	}
	if block["depends_on"] = after; d.Provider != "" {
		block["providers"] = object{"crd2sdk": "crd2sdk." + d.Provider}
		if c.isInstall(d) {
			block["providers"].(object)["helm"] = "helm." + d.Provider
		}
	}
	if d.Form == generated {
		c.put(block, "module", d.Name)
	} else {
		c.put(block, append([]string{"resource"}, strings.Split(label, ".")...)...)
	}
}

func (c *configuration) source(sdk modules, module string) string {
	return must(filepath.Rel(c.workspaceDir(), filepath.Join(sdk.dir, "modules", module)))
}

func (c *configuration) install(d declaration, args object) object {
	sdk, block := modulesOf(d.SDK), object{}
	if delete(c.addresses, d.Name); d.Type == "CRDs" {
		for key, value := range args {
			block[snake(key)] = value
		}
		block["source"], c.addresses[d.Name+"-kettles"] = c.source(sdk, "crds"), "module."+d.Name+".crd2sdk_crds.this"
		return block
	}
	block = object{"source": c.source(sdk, "chart"), "helm_name": cmp.Or(d.FormerName, d.Name), "helm_create_namespace": false}
	options, _ := args["helmOptions"].(object)
	for key, value := range options {
		switch key {
		case "skipAwait":
			block["helm_wait"] = value != true
		case "repositoryOpts":
			block["helm_repository"] = value.(object)["repo"]
		case "values":
			block["other_values"] = value
		default:
			block["helm_"+snake(key)] = value
		}
	}
	delete(args, "helmOptions")
	for key, value := range args {
		block[sdk.Chart.Values.Field(key).TerraformName] = value
	}
	release := "module." + d.Name + ".helm_release.this"
	if c.addresses[d.Name+"-helm"] = release; d.FormerName != "" {
		c.add(object{"from": "module." + d.FormerName, "to": "module." + d.Name}, "moved")
	}
	// Once in the configuration, a move stays there, since the run that first has it may be refused.
	byHand := object{"from": "helm_release." + d.Name + "-helm", "to": release}
	if moves, _ := c.earlier.blocks["moved"].([]object); c.earlier.addresses[d.Name+"-helm"] == byHand["from"] ||
		slices.ContainsFunc(moves, func(move object) bool { return maps.Equal(move, byHand) }) {
		c.add(byHand, "moved")
	}
	return block
}

func (c *configuration) kind(d declaration, args object) object {
	sdk, block := modulesOf(d.SDK), object{"keep_on_destroy": d.RetainOnDelete, "wait_for_fields": d.WaitForField}
	c.addresses[d.Name] += ".crd2sdk_object.this"
	if args["metadata"] == nil {
		args["metadata"] = object{"name": d.Name + "-unnamed"}
	}
	for _, module := range sdk.Modules {
		for _, r := range module.Resources {
			if d.Type != module.Path+"/"+r.Name && d.Type != module.Path+"/"+r.PatchName {
				continue
			}
			block["source"], block["patch_existing"] = c.source(sdk, r.TerraformModule), path.Base(d.Type) == r.PatchName
			for _, field := range r.Inputs {
				if value, given := args[field.Name]; given {
					block[field.TerraformName] = value
				}
			}
			if d.Import != "" {
				c.add(object{"to": c.addresses[d.Name], "id": path.Join(r.APIVersion(), r.CRD.Kind, d.Import)}, "import")
			}
		}
	}
	if d.WaitFor != "" {
		block["wait_for_conditions"] = object{d.WaitFor: "True"}
	}
	if d.Deadline != "" {
		block["wait_timeout"] = d.Deadline
	}
	return block
}

// value turns what JSON cannot say into templates.
func (c *configuration) value(value any) any {
	switch value := value.(type) {
	case string:
		return strings.NewReplacer("${", "$${", "%{", "%%{").Replace(value)
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = c.value(item)
		}
		return items
	case object:
		switch value["$"] {
		case "secret":
			return fmt.Sprintf("${sensitive(%s)}", must(json.Marshal(value["value"])))
		case "unknown":
			c.put(object{"input": ""}, "resource", "terraform_data", "later")
			return "${terraform_data.later.output}"
		case "reference":
			return fmt.Sprintf("${module.%s.ref}", value["of"])
		case "output":
			steps := value["path"].([]any)
			return fmt.Sprintf("${tostring(%s.%s)}", c.label(c.named(value["of"].(string))), strings.TrimPrefix(fmt.Sprint(steps[0], ".", steps[1]), "metadata."))
		}
		entries := object{}
		for key, entry := range value {
			entries[key] = c.value(entry)
		}
		return entries
	}
	return value
}
