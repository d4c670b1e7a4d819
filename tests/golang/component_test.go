package golang_test

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	bare "github.com/crd2sdk/crd2sdk/tests/internal/sdks/chart-bare/out"
	folder "github.com/crd2sdk/crd2sdk/tests/internal/sdks/chart-folder1/out"
	switched "github.com/crd2sdk/crd2sdk/tests/internal/sdks/chart-switched/out"
	"github.com/crd2sdk/crd2sdk/tests/internal/sdks/chart-switched/out/readiness"
)

// recorder keeps what a program registers, by name.
type recorder struct {
	sync.Mutex
	resources map[string]pulumi.MockResourceArgs
}

func (r *recorder) NewResource(args pulumi.MockResourceArgs) (string, resource.PropertyMap, error) {
	r.Lock()
	defer r.Unlock()
	outputs := args.Inputs.Copy()
	// Mocks are not shown the unknowns that the engine would get.
	var err error
	args.Inputs, err = plugin.UnmarshalProperties(args.RegisterRPC.GetObject(), plugin.MarshalOptions{KeepUnknowns: true, KeepSecrets: true})
	r.resources[args.Name] = args
	outputs["status"] = resource.NewPropertyValue(map[string]any{"status": "deployed", "revision": 3})
	return args.Name, outputs, err
}

func (*recorder) Call(args pulumi.MockCallArgs) (resource.PropertyMap, error) {
	panic("users' mocks should not have to answer " + args.Token)
}

const releaseType = "kubernetes:helm.sh/v3:Release"

func only[T any](_ T, err error) error { return err }

func refused(t *testing.T, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Fatalf("want an error with %q, got %v", word, err)
		}
	}
}

func registerAll(program pulumi.RunFunc) (map[string]pulumi.MockResourceArgs, error) {
	r := &recorder{resources: map[string]pulumi.MockResourceArgs{}}
	return r.resources, pulumi.RunErr(program, pulumi.WithMocks("project", "stack", r), func(info *pulumi.RunInfo) { info.DryRun = true })
}

func releaseOf(t *testing.T, args *switched.SwitchedArgs) pulumi.MockResourceArgs {
	t.Helper()
	resources, err := registerAll(func(ctx *pulumi.Context) error { return only(switched.NewSwitched(ctx, "x", args)) })
	check(t, err)
	return resources["x-helm"]
}

// spelled returns a value as JSON, with secrets as {"secret": value} and unknowns as "?".
func spelled(v resource.PropertyValue) string {
	var mark func(resource.PropertyValue) (any, bool)
	mark = func(v resource.PropertyValue) (any, bool) {
		if v.IsSecret() {
			return map[string]any{"secret": v.SecretValue().Element.MapRepl(nil, mark)}, true
		}
		return "?", v.IsComputed()
	}
	data, _ := json.Marshal(v.MapRepl(nil, mark))
	return strings.ReplaceAll(string(data), `"`, "")
}

func files(texts ...string) (assets pulumi.AssetOrArchiveArray) {
	for _, text := range texts {
		assets = append(assets, pulumi.NewStringAsset(text))
	}
	return assets
}

func TestDefaults(t *testing.T) {
	status := make(chan switched.ReleaseStatus, 1)
	resources, err := registerAll(func(ctx *pulumi.Context) error {
		component, err := switched.NewSwitched(ctx, "x", nil)
		component.Status.ApplyT(func(s switched.ReleaseStatus) bool { status <- s; return true })
		return err
	})
	check(t, err)
	helm := resources["x-helm"]
	want := "{chart:switched,compat:true,name:x,repositoryOpts:{repo:http://127.0.0.1/charts},values:{crds:{enabled:true,keep:true}},version:1.2.0}"
	if got := spelled(resource.NewProperty(helm.Inputs)); got != want {
		t.Errorf("inputs:\n got %s\nwant %s", got, want)
	}
	if len(resources) != 2 || helm.TypeToken != releaseType || !strings.HasSuffix(helm.RegisterRPC.GetParent(), "switched:index:Switched::x") {
		t.Errorf("registered %v", resources)
	}
	if got := <-status; got.Status != "deployed" || got.Revision != 3 {
		t.Errorf("status: %+v", got)
	}
}

func TestValues(t *testing.T) {
	type args = switched.SwitchedArgs
	type options = switched.ReleaseArgs
	const crds = "crds:{enabled:true,keep:true}"
	secret := pulumi.ToSecret(pulumi.String("s")).(pulumi.StringOutput)
	unknown := pulumi.UnsafeUnknownOutput(nil)
	for name, c := range map[string]struct {
		args args
		want string
	}{
		"typed switch":         {args{Crds: &switched.SwitchedCrdsArgs{Enabled: pulumi.Bool(false)}}, "{crds:{enabled:false,keep:true}}"},
		"typed rival":          {args{InstallCRDs: pulumi.Bool(true)}, "{crds:{keep:true},installCRDs:true}"},
		"untyped rival":        {args{HelmOptions: &options{Values: pulumi.Map{"installCRDs": pulumi.Bool(false)}}}, "{crds:{keep:true},installCRDs:false}"},
		"rival in a file":      {args{HelmOptions: &options{ValueYamlFiles: files("debug: no", "\ufeffinstallCRDs: true\r\n")}}, "{crds:{keep:true}}"},
		"keep off in a file":   {args{HelmOptions: &options{ValueYamlFiles: files("base: &b {keep: false}\ncrds: {<<: *b}")}}, "{crds:{enabled:true}}"},
		"zero values":          {args{Debug: pulumi.Bool(false), Replicas: pulumi.Int(0), Password: pulumi.String("")}, "{" + crds + ",debug:false,password:,replicas:0}"},
		"typed over untyped":   {args{Replicas: pulumi.Int(2), HelmOptions: &options{Values: pulumi.Map{"replicas": pulumi.Int(3), "more": pulumi.Int(4)}}}, "{" + crds + ",more:4,replicas:2}"},
		"null":                 {args{HelmOptions: &options{Values: pulumi.Map{"labels": pulumi.Map{"team": readiness.Null, "tier": nil}}}}, "{" + crds + ",labels:{team:null,tier:null}}"},
		"null in parsed YAML":  {args{HelmOptions: &options{Values: pulumi.ToMap(map[string]any{"debug": nil, "labels": map[string]any{"team": nil}})}}, "{" + crds + ",debug:null,labels:{team:null}}"},
		"secret":               {args{Password: secret, Replicas: pulumi.Int(2)}, "{" + crds + ",password:{secret:s},replicas:2}"},
		"secret file":          {args{HelmOptions: &options{ValueYamlFiles: pulumi.ToSecret(files("password: s")).(pulumi.AssetOrArchiveArrayOutput)}}, "{secret:{" + crds + "}}"},
		"secret beside a kind": {args{HelmOptions: &options{Values: pulumi.Map{"from": pulumi.Map{"kind": pulumi.String("Secret"), "key": secret}}}}, "{" + crds + ",from:{secret:{key:{secret:s},kind:Secret}}}"},
		"unknown":              {args{Password: unknown.ApplyT(func(any) string { return "" }).(pulumi.StringOutput)}, "{" + crds + ",password:?}"},
		"unknown switch":       {args{HelmOptions: &options{Values: pulumi.Map{"installCRDs": unknown}}}, "{crds:{keep:true},installCRDs:?}"},
		"options as an output": {args{HelmOptions: options{Values: pulumi.Map{"installCRDs": pulumi.Bool(true)}}.ToReleasePtrOutput()}, "{crds:{keep:true},installCRDs:true}"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := spelled(releaseOf(t, &c.args).Inputs["values"]); got != c.want {
				t.Errorf("\n got %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestOptions(t *testing.T) {
	type options = switched.ReleaseArgs
	const repo = "repositoryOpts:{repo:http://127.0.0.1/charts}"
	for name, c := range map[string]struct {
		options switched.ReleasePtrInput
		want    string
		ignored []string
	}{
		"named":      {&options{Name: pulumi.String("n"), Timeout: pulumi.Int(0), DeleteCrds: pulumi.Bool(false)}, "{chart:switched,name:n," + repo + ",timeout:0,version:1.2.0}", nil},
		"an output":  {options{Name: pulumi.String("n"), Atomic: pulumi.Bool(true)}.ToReleasePtrOutput(), "{atomic:true,chart:switched,name:n," + repo + ",version:1.2.0}", nil},
		"empty list": {&options{Values: pulumi.Map{"flags": pulumi.Array{}}}, "{allowNullValues:true,chart:switched,name:x," + repo + ",version:1.2.0}", []string{"name"}},
		"address":    {&options{Chart: pulumi.String("oci://127.0.0.1/c"), Version: pulumi.String("2.0.0")}, "{chart:oci://127.0.0.1/c,name:x,version:2.0.0}", []string{"name"}},
		"password": {
			&options{RepositoryOpts: &switched.RepositoryOptsArgs{Password: pulumi.String("p")}},
			"{chart:switched,name:x,repositoryOpts:{password:{secret:p},repo:http://127.0.0.1/charts},version:1.2.0}", []string{"name"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			helm := releaseOf(t, &switched.SwitchedArgs{HelmOptions: c.options})
			delete(helm.Inputs, "values")
			delete(helm.Inputs, "compat")
			if got := spelled(resource.NewProperty(helm.Inputs)); got != c.want {
				t.Errorf("\n got %s\nwant %s", got, c.want)
			}
			if got := helm.RegisterRPC.GetIgnoreChanges(); !slices.Equal(got, c.ignored) {
				t.Errorf("ignores %v, want %v", got, c.ignored)
			}
		})
	}
}

// An input that depended on all that the component was given would replace the release along with any of it.
func TestInputsKeepTheirOwnDependencies(t *testing.T) {
	resources, err := registerAll(func(ctx *pulumi.Context) error {
		var namespace, vault pulumi.CustomResourceState
		check(t, ctx.RegisterResource("test:index:Thing", "namespace", nil, &namespace))
		check(t, ctx.RegisterResource("test:index:Thing", "vault", nil, &vault))
		return only(switched.NewSwitched(ctx, "x", &switched.SwitchedArgs{
			Password: vault.ID().ToStringOutput(), HelmOptions: &switched.ReleaseArgs{Namespace: namespace.ID().ToStringOutput()},
		}))
	})
	check(t, err)
	got := map[string]string{}
	for key, dependencies := range resources["x-helm"].RegisterRPC.GetPropertyDependencies() {
		for _, urn := range dependencies.GetUrns() {
			got[key] += resource.URN(urn).Name()
		}
	}
	if diff := cmp.Diff(map[string]string{"namespace": "namespace", "values": "vault"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestFoldersFollowTheirConditions(t *testing.T) {
	const sheets, tabs = "x-sheets.folder.example.test", "x-tabs.folder.example.test"
	for name, c := range map[string]struct {
		options folder.ReleaseArgs
		want    []string
	}{
		"defaults":        {folder.ReleaseArgs{}, []string{sheets}},
		"subchart on":     {folder.ReleaseArgs{ValueYamlFiles: files("extras: {enabled: yes}")}, []string{sheets, tabs}},
		"on and then off": {folder.ReleaseArgs{ValueYamlFiles: files("extras: {enabled: yes}", "extras: {enabled: off}")}, []string{sheets}},
		"skipped":         {folder.ReleaseArgs{SkipCrds: pulumi.Bool(true)}, nil},
		"another chart":   {folder.ReleaseArgs{Chart: pulumi.String("./other")}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			resources, err := registerAll(func(ctx *pulumi.Context) error {
				return only(folder.NewFolder(ctx, "x", &folder.FolderArgs{HelmOptions: &c.options}))
			})
			check(t, err)
			if got := slices.Sorted(maps.Keys(resources))[2:]; !slices.Equal(got, c.want) {
				t.Fatalf("applied %v, want %v", got, c.want)
			}
			if got := resources["x-helm"].RegisterRPC.GetDependencies(); len(got) != len(c.want) {
				t.Errorf("the release follows %v", got)
			}
			for _, name := range c.want {
				if !resources[name].RegisterRPC.GetRetainOnDelete() {
					t.Errorf("%s is not retained", name)
				}
			}
		})
	}
}

func TestWhereTheChartComesFrom(t *testing.T) {
	chartOf := func(args *bare.BareArgs) (string, error) {
		resources, err := registerAll(func(ctx *pulumi.Context) error { return only(bare.NewBare(ctx, "x", args)) })
		return spelled(resources["x-helm"].Inputs["chart"]), err
	}
	first, err := chartOf(nil)
	check(t, err)
	t.Setenv("TMPDIR", t.TempDir())
	t.Setenv("HOME", t.TempDir())
	t.Chdir(t.TempDir())
	if second, _ := chartOf(nil); second != first {
		t.Errorf("the chart is at %s here and at %s elsewhere", first, second)
	}
	check(t, only(os.Stat(first)))

	newer := &bare.ReleaseArgs{Version: pulumi.String("2.0.0")}
	refused(t, only(chartOf(&bare.BareArgs{HelmOptions: newer})), "would delete this chart's CRDs", "DeleteCrds")
	if chart, err := chartOf(&bare.BareArgs{Crds: pulumi.Bool(false), HelmOptions: newer}); chart != "bare" {
		t.Errorf("with no CRD to keep, the chart is %q: %v", chart, err)
	}
	refused(t, only(registerAll(func(ctx *pulumi.Context) error {
		return only(folder.NewFolder(ctx, "x", &folder.FolderArgs{HelmOptions: &folder.ReleaseArgs{Version: pulumi.String("9.0.0")}}))
	})), "no address to fetch 9.0.0")
}
