package scenarios

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes"
	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/apiextensions"
	metav1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/meta/v1"
	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/utilities"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/crd2sdk/crd2sdk/gen"
	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/gen/model"
	orchard "github.com/crd2sdk/crd2sdk/out/orchard/go"
	"github.com/crd2sdk/crd2sdk/out/orchard/go/readiness"
	"github.com/crd2sdk/crd2sdk/templates/go/custom"
	"github.com/crd2sdk/crd2sdk/templates/go/gate"
	"github.com/crd2sdk/crd2sdk/templates/go/install"
	"github.com/crd2sdk/crd2sdk/tests/internal/rig"
	"github.com/crd2sdk/crd2sdk/tests/internal/sdks/index"
)

// runGo runs a program in this process, through the generated constructors and their typed arguments.
func runGo(s *site, op operation, p program) rig.Result {
	run := map[operation]func(pulumi.RunFunc) rig.Result{preview: s.stack.Preview, up: s.stack.Up, deploy: s.stack.Deploy}[op]
	return run(func(ctx *pulumi.Context) error {
		_, err := declareInGo(ctx, p)
		return err
	})
}

// goProgram is a program under way. A declaration that its SDK's types do not take is a panic, which fails the run.
type goProgram struct {
	ctx       *pulumi.Context
	resources map[string]pulumi.Resource
}

func declareInGo(ctx *pulumi.Context, p program) (map[string]pulumi.Resource, error) {
	// Through JSON, so that this front sees what the others do.
	var plain program
	check(json.Unmarshal(must(json.Marshal(p)), &plain))
	g := goProgram{ctx, map[string]pulumi.Resource{}}
	for _, d := range plain {
		opts := g.options(d)
		if d.AfterAPause {
			time.Sleep(3 * time.Second)
		}
		if d.InApply {
			pulumi.ToOutput(true).ApplyT(func(bool) pulumi.URNOutput { return must(g.construct(d, opts)).URN() })
			continue
		}
		res, err := g.construct(d, opts)
		if err == nil && d.Installs != "" {
			err = index.SDKs[d.Installs].InstalledBy(ctx, res)
		}
		if err != nil {
			return nil, err
		}
		g.resources[d.Name] = res
	}
	return g.resources, nil
}

func (g goProgram) options(d declaration) (opts []pulumi.ResourceOption) {
	add := func(wanted bool, option func() pulumi.ResourceOption) {
		if wanted {
			opts = append(opts, option())
		}
	}
	add(d.Parent != "", func() pulumi.ResourceOption { return pulumi.Parent(g.resources[d.Parent]) })
	add(d.Provider != "", func() pulumi.ResourceOption {
		return pulumi.Provider(g.resources[d.Provider].(pulumi.ProviderResource))
	})
	add(d.FormerName != "", func() pulumi.ResourceOption {
		return pulumi.Aliases([]pulumi.Alias{{Name: pulumi.String(d.FormerName)}})
	})
	add(d.Protect, func() pulumi.ResourceOption { return pulumi.Protect(true) })
	add(d.RetainOnDelete, func() pulumi.ResourceOption { return pulumi.RetainOnDelete(true) })
	add(d.Deadline != "", func() pulumi.ResourceOption { return readiness.Deadline(must(time.ParseDuration(d.Deadline))) })
	add(d.WaitFor != "", func() pulumi.ResourceOption { return readiness.WaitFor(d.WaitFor) })
	add(d.Import != "", func() pulumi.ResourceOption { return pulumi.Import(pulumi.ID(d.Import)) })
	for path, value := range d.WaitForField {
		opts = append(opts, readiness.WaitForField(path, fmt.Sprint(value)))
	}
	add(d.GatedBy != "", func() pulumi.ResourceOption { return index.SDKs[d.GatedBy].Gate(g.ctx) })
	for _, name := range d.DependsOn {
		opts = append(opts, pulumi.DependsOn([]pulumi.Resource{g.resources[name]}))
	}
	return opts
}

func (g goProgram) construct(d declaration, opts []pulumi.ResourceOption) (pulumi.Resource, error) {
	call := func(constructor any, args object) (pulumi.Resource, error) {
		function := reflect.ValueOf(constructor)
		typed := reflect.New(function.Type().In(2).Elem())
		g.fill(typed.Elem(), args, index.SDKs[d.SDK].Inputs)
		results := function.CallSlice([]reflect.Value{reflect.ValueOf(g.ctx), reflect.ValueOf(d.Name), typed, reflect.ValueOf(opts)})
		err, _ := results[1].Interface().(error)
		return results[0].Interface().(pulumi.Resource), err
	}
	switch pkg, isMade := made.Load(d.SDK); {
	case isMade:
		return g.constructMade(d, pkg.(*model.Package), opts)
	case d.Form == generated:
		return call(index.SDKs[d.SDK].Constructors[d.Type], d.Args)
	case d.Type == providerToken:
		return call(kubernetes.NewProvider, d.Args)
	case d.Form == untyped:
		args := &apiextensions.CustomResourceArgs{OtherFields: kubernetes.UntypedArgs{"spec": g.untyped(d.Args["spec"])}}
		delete(d.Args, "spec")
		g.fill(reflect.ValueOf(args).Elem(), d.Args, nil)
		return apiextensions.NewCustomResource(g.ctx, d.Name, args, opts...)
	case d.Form == component:
		res := new(pulumi.ResourceState)
		return res, g.ctx.RegisterComponentResource(d.Type, d.Name, res, opts...)
	}

	// The provider's own resources go by their tokens, because their Go packages take minutes to compile.
	inputs, parts := g.untyped(d.Args).(pulumi.Map), strings.Split(d.Type, ":")
	if d.Form == stock {
		opts = utilities.PkgResourceDefaultOpts(opts)
	}
	if slices.Contains([]string{"yaml/v2", "helm.sh/v4"}, parts[1]) {
		res := new(pulumi.ResourceState)
		return res, g.ctx.RegisterRemoteComponentResource(d.Type, d.Name, inputs, res, opts...)
	}
	if d.Type != releaseToken {
		inputs["apiVersion"], inputs["kind"] = pulumi.String(strings.TrimPrefix(parts[1], "core/")), pulumi.String(strings.TrimSuffix(parts[2], "Patch"))
	}
	res := new(pulumi.CustomResourceState)
	return res, g.ctx.RegisterResource(d.Type, d.Name, inputs, res, opts...)
}

// made has the model of each SDK that a scenario has made up, by its folder.
var made sync.Map

// makeGo writes the SDK for the sake of its assets.
func makeGo(cfg *config.Config) string {
	cfg.Go = config.Go{Out: must(os.MkdirTemp(work, "made-")), Module: "example.com/made"}
	made.Store(cfg.Go.Out, must(gen.Generate(context.Background(), cfg, gen.Options{})).Package)
	return cfg.Go.Out
}

// constructMade calls the runtime as the constructors of an SDK do. That spares compiling one for each small chart.
func (g goProgram) constructMade(d declaration, pkg *model.Package, opts []pulumi.ResourceOption) (pulumi.Resource, error) {
	assets, component := os.DirFS(d.SDK), new(pulumi.ResourceState)
	var sdk gate.SDK
	check(json.Unmarshal(must(fs.ReadFile(assets, "internal/gate/sdk.json")), &sdk))
	g.ctx = gate.Serving(g.ctx, sdk)
	if d.Type == "CRDs" {
		var options install.CRDOptions
		g.fill(reflect.ValueOf(&options).Elem(), d.Args, nil)
		_, err := install.CRDs(g.ctx, assets, d.Name, options, component, opts)
		return component, err
	} else if parts := strings.Split(d.Type, "/"); len(parts) == 3 {
		args := &struct {
			Metadata pulumi.Input `pulumi:"metadata"`
			Spec     pulumi.Input `pulumi:"spec"`
		}{g.untyped(d.Args["metadata"]), g.untyped(d.Args["spec"])}
		res, crd := new(pulumi.CustomResourceState), pkg.CRDs[slices.IndexFunc(pkg.CRDs, func(c *model.CRD) bool { return c.Kind == parts[2] })]
		return res, registerKind(g.ctx, crd.Group+"/"+parts[1], crd.Kind, d.Name, args, res, opts, crd.AllVersions...)
	}
	var options orchard.ReleaseArgs
	given, _ := d.Args["helmOptions"].(object)
	g.fill(reflect.ValueOf(&options).Elem(), given, index.SDKs["orchard"].Inputs)
	delete(d.Args, "helmOptions")
	_, err := install.Chart(g.ctx, assets, d.Name, g.untyped(d.Args), &options, component, opts)
	return component, err
}

// registerKind is the body of a generated constructor.
func registerKind(ctx *pulumi.Context, apiVersion, kind, name string, args any, res pulumi.CustomResource, opts []pulumi.ResourceOption, versions ...string) error {
	p, err := custom.Prepare(ctx, apiVersion, kind, name, args, res, opts, versions...)
	if err != nil {
		return err
	}
	return p.Done(ctx.RegisterResource(p.Token, name, p.Props, res, p.Options...))
}

// fill sets the fields of an Args struct by their names on the wire. builders are the SDK's types that build inputs.
func (g goProgram) fill(args reflect.Value, values object, builders []any) {
	for key, value := range values {
		fields := slices.Collect(args.Type().Fields())
		at := slices.IndexFunc(fields, func(f reflect.StructField) bool {
			return f.Tag.Get("pulumi") == key || f.Tag == "" && strings.EqualFold(f.Name, key)
		})
		if at < 0 {
			panic(fmt.Sprintf("%v has no field %s", args.Type(), key))
		}
		args.Field(at).Set(g.typed(fields[at].Type, value, builders))
	}
}

var stockBuilders = []any{
	pulumi.String(""), pulumi.Bool(false), pulumi.Int(0), pulumi.Float64(0),
	pulumi.StringArray{}, pulumi.StringMap{}, pulumi.AssetOrArchiveArray{}, metav1.ObjectMetaArgs{},
}

// typed makes a value into one of the wanted type, which is nearly always an interface such as pulumi.IntPtrInput.
func (g goProgram) typed(wanted reflect.Type, value any, builders []any) reflect.Value {
	entries, _ := value.(object)
	switch {
	case entries["$"] == "secret":
		return reflect.ValueOf(pulumi.ToSecret(g.typed(wanted, entries["value"], builders).Interface()))
	case entries["$"] != nil || reflect.TypeFor[pulumi.Map]().AssignableTo(wanted) || reflect.TypeFor[pulumi.Array]().AssignableTo(wanted):
		return reflect.ValueOf(g.untyped(value))
	case wanted.Kind() == reflect.Bool:
		return reflect.ValueOf(value)
	}
	all := slices.Concat(builders, stockBuilders)
	at := slices.IndexFunc(all, func(builder any) bool { return reflect.TypeOf(builder).AssignableTo(wanted) })
	if at < 0 {
		panic(fmt.Sprint("nothing builds a ", wanted))
	}
	built := reflect.New(reflect.TypeOf(all[at])).Elem()
	switch built.Kind() {
	case reflect.Struct:
		g.fill(built, entries, builders)
	case reflect.Map:
		built.Set(reflect.MakeMap(built.Type()))
		for key, entry := range entries {
			built.SetMapIndex(reflect.ValueOf(key), g.typed(built.Type().Elem(), entry, builders))
		}
	case reflect.Slice:
		built.Set(reflect.MakeSlice(built.Type(), 0, 0))
		for _, item := range value.([]any) {
			built.Set(reflect.Append(built, g.typed(built.Type().Elem(), item, builders)))
		}
	default:
		built.Set(reflect.ValueOf(value).Convert(built.Type()))
	}
	return built
}

func (g goProgram) untyped(value any) pulumi.Input {
	switch value := value.(type) {
	case nil:
		return nil
	case []any:
		items := pulumi.Array{}
		for _, item := range value {
			items = append(items, g.untyped(item))
		}
		return items
	case object:
		if value["$"] != nil {
			return g.special(value)
		}
		entries := pulumi.Map{}
		for key, entry := range value {
			entries[key] = g.untyped(entry)
		}
		return entries
	case string:
		return pulumi.String(value)
	}
	return pulumi.Any(value)
}

func (g goProgram) special(value object) pulumi.Input {
	switch value["$"] {
	case "secret":
		return pulumi.ToSecret(g.untyped(value["value"]))
	case "asset":
		return pulumi.NewStringAsset(value["value"].(string))
	case "unknown":
		return pulumi.UnsafeUnknownOutput(nil).ApplyT(func(any) string { return "" })
	case "slowly":
		return pulumi.ToOutput(value["value"]).ApplyT(func(text string) string { time.Sleep(4 * time.Second); return text })
	}
	at := reflect.ValueOf(g.resources[value["of"].(string)])
	if value["$"] == "reference" {
		return at.MethodByName("Ref").Call(nil)[0].Interface().(pulumi.Input)
	}
	for i, key := range value["path"].([]any) {
		if name := strings.ToUpper(key.(string)[:1]) + key.(string)[1:]; i == 0 {
			at = at.Elem().FieldByName(name)
		} else {
			at = at.MethodByName(name).Call(nil)[0]
		}
	}
	return at.Interface().(pulumi.Output).ApplyT(func(v any) string { return fmt.Sprint(reflect.Indirect(reflect.ValueOf(v))) })
}
