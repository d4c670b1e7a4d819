package custom_test

import (
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/internals"

	"github.com/crd2sdk/crd2sdk/templates/go/custom"
	"github.com/crd2sdk/crd2sdk/templates/go/readiness"
)

// recorder is a mock engine that keeps each registration by name.
type recorder struct {
	mu   sync.Mutex
	seen map[string]pulumi.MockResourceArgs
}

func (r *recorder) NewResource(args pulumi.MockResourceArgs) (string, resource.PropertyMap, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.seen[args.Name] = args
	return args.Name, args.Inputs, nil
}

func (*recorder) Call(pulumi.MockCallArgs) (resource.PropertyMap, error) { return nil, nil }

func (r *recorder) wantEdges(t *testing.T, name string, want ...string) {
	t.Helper()
	var got []string
	for _, urn := range r.seen[name].RegisterRPC.GetDependencies() {
		got = append(got, resource.URN(urn).Name())
	}
	if slices.Sort(got); r.seen[name].Name == "" || !slices.Equal(got, want) {
		t.Errorf("%s depends on %v, want %v", name, got, want)
	}
}

func (r *recorder) hooks(name string) []string {
	return r.seen[name].RegisterRPC.GetHooks().GetOnError()
}

// program declares resources and fails the test on any error.
type program struct {
	*testing.T
	ctx *pulumi.Context
}

func try(t *testing.T, body func(program), change ...pulumi.RunOption) (*recorder, error) {
	engine := &recorder{seen: map[string]pulumi.MockResourceArgs{}}
	return engine, pulumi.RunErr(func(ctx *pulumi.Context) error {
		body(program{t, ctx})
		return nil
	}, append(change, pulumi.WithMocks("project", "stack", engine))...)
}

func run(t *testing.T, body func(program), change ...pulumi.RunOption) *recorder {
	t.Helper()
	engine, err := try(t, body, change...)
	if err != nil {
		t.Fatal(err)
	}
	return engine
}

func (p program) check(err error) {
	if p.Helper(); err != nil {
		p.Error(err)
	}
}

type treeArgs struct {
	Metadata pulumi.Input `pulumi:"metadata"`
}

func (p program) tree(name string, opts ...pulumi.ResourceOption) pulumi.CustomResource {
	return p.treeWith(name, nil, opts...)
}

func (p program) treeWith(name string, metadata pulumi.Input, opts ...pulumi.ResourceOption) pulumi.CustomResource {
	var tree pulumi.CustomResourceState
	prepared, err := custom.Prepare(p.ctx, "orchard.example.com/v1", "Tree", name, &treeArgs{metadata}, &tree, opts)
	if err == nil {
		err = prepared.Done(p.ctx.RegisterResource(prepared.Token, name, prepared.Props, &tree, prepared.Options...))
	}
	p.check(err)
	return &tree
}

func (p program) other(name string, opts ...pulumi.ResourceOption) pulumi.CustomResource {
	var res pulumi.CustomResourceState
	p.check(p.ctx.RegisterResource("kubernetes:core/v1:ConfigMap", name, nil, &res, opts...))
	return &res
}

func (p program) install(name string, opts ...pulumi.ResourceOption) {
	p.check(readiness.InstalledBy(p.ctx, p.other(name, opts...)))
}

func (p program) component(name string, opts ...pulumi.ResourceOption) pulumi.Resource {
	var component pulumi.ResourceState
	p.check(p.ctx.RegisterComponentResource("my:index:App", name, &component, opts...))
	return &component
}

func (p program) provider(name string) pulumi.ProviderResource {
	var provider pulumi.ProviderResourceState
	p.check(p.ctx.RegisterResource("pulumi:providers:kubernetes", name, nil, &provider))
	return &provider
}

func TestEdgeHoldsInAnyOrderOfDeclaration(t *testing.T) {
	engine := run(t, func(p program) {
		p.tree("before")
		pulumi.String("").ToStringOutput().ApplyT(func(string) any { return p.tree("applied").ID() })
		p.install("operator")
		p.tree("after")
		program{p.T, p.ctx.WithValue("key", "value")}.tree("derived")
		p.tree("child", pulumi.Parent(p.component("app")))
	})
	for _, name := range []string{"before", "applied", "after", "derived", "child"} {
		engine.wantEdges(t, name, "operator")
	}
	if parent := resource.URN(engine.seen["after"].RegisterRPC.GetParent()); parent.Type() != resource.RootStackType {
		t.Errorf("the parent is %s", parent)
	}
}

// warnings stands in for a context's log.
type warnings struct {
	pulumi.Log
	said []string
}

func (w *warnings) Warn(message string, _ *pulumi.LogArgs) error {
	w.said = append(w.said, message)
	return nil
}

func TestMissedEdgeIsSaid(t *testing.T) {
	log := &warnings{}
	run(t, func(p program) {
		log.Log, p.ctx.Log = p.ctx.Log, log
		_, err := internals.UnsafeAwaitOutput(p.Context(), p.tree("oak").ID())
		p.check(err)
		p.install("operator")
	}).wantEdges(t, "oak")
	if len(log.said) != 1 || !strings.Contains(log.said[0], `Tree "oak" went ahead before the install "operator"`) {
		t.Errorf("the run said %q", log.said)
	}
}

func TestEdgeStaysWithItsProviderAndRun(t *testing.T) {
	engine := run(t, func(p program) {
		east, west := p.provider("east"), p.provider("west")
		p.install("east-operator", pulumi.Provider(east))
		p.tree("east-tree", pulumi.Provider(east))
		p.tree("west-tree", pulumi.Parent(p.component("app", pulumi.Providers(west))))
		p.tree("default-tree")
		p.install("west-operator", pulumi.Provider(west))
	})
	engine.wantEdges(t, "east-tree", "east-operator")
	engine.wantEdges(t, "west-tree", "west-operator")
	engine.wantEdges(t, "default-tree")

	run(t, func(p program) { p.install("operator") })
	run(t, func(p program) { p.tree("alone") }).wantEdges(t, "alone")
}

func TestCallersOptionsAreKept(t *testing.T) {
	engine := run(t, func(p program) {
		p.install("operator")
		own, err := p.ctx.RegisterErrorHook("own", func(*pulumi.ErrorHookArgs) (bool, error) { return false, nil })
		p.check(err)
		p.tree("oak", pulumi.DependsOn([]pulumi.Resource{p.other("soil")}), pulumi.Protect(true),
			pulumi.ResourceHooks(&pulumi.ResourceHookBinding{OnError: []*pulumi.ErrorHook{own}}))
	})
	engine.wantEdges(t, "oak", "operator", "soil")
	if hooks := engine.hooks("oak"); len(hooks) != 2 || hooks[0] != "own" || !engine.seen["oak"].RegisterRPC.GetProtect() {
		t.Errorf("options were lost: %v", engine.seen["oak"].RegisterRPC)
	}
}

func TestProgramMayWaitForAResource(t *testing.T) {
	run(t, func(p program) {
		_, err := internals.UnsafeAwaitOutput(p.Context(), p.tree("oak").ID())
		p.check(err)
	}).wantEdges(t, "oak")
}

func TestInstallMayNeedAResource(t *testing.T) {
	for name, opts := range map[string][]pulumi.ResourceOption{"declared": {readiness.BeforeInstall()}, "detected": nil} {
		t.Run(name, func(t *testing.T) {
			engine := run(t, func(p program) {
				p.install("operator", pulumi.DependsOn([]pulumi.Resource{p.tree("needed", opts...)}))
				p.tree("later")
			})
			engine.wantEdges(t, "needed")
			engine.wantEdges(t, "later", "operator")
		})
	}
}

func TestChildOfAnInstallDoesNotWaitForItself(t *testing.T) {
	run(t, func(p program) {
		operator := p.component("operator")
		p.check(readiness.InstalledBy(p.ctx, operator))
		p.tree("child", pulumi.Parent(operator))
	}).wantEdges(t, "child")
}

func TestResourceWaitingForInputsKeepsNobodyOut(t *testing.T) {
	twoWorkers := func(info *pulumi.RunInfo) { info.Parallel = 2 }
	run(t, func(p program) {
		p.install("operator")
		name, resolve := pulumi.DeferredOutput[pulumi.ID](p.Context())
		p.treeWith("first", pulumi.Map{"name": name})
		time.Sleep(100 * time.Millisecond)
		resolve(p.tree("second").ID())
	}, twoWorkers).wantEdges(t, "first", "operator", "second")
}

func TestGateOption(t *testing.T) {
	engine := run(t, func(p program) {
		gated := readiness.Gate(p.ctx)
		p.other("ingress", gated)
		app := p.component("app", gated)
		p.other("child", pulumi.Parent(app))
		p.tree("oak", pulumi.Parent(app), readiness.WaitForReady())
		p.install("operator")
	})
	for _, name := range []string{"ingress", "child", "oak"} {
		engine.wantEdges(t, name, "operator")
		if hooks := engine.hooks(name); len(hooks) != 1 {
			t.Errorf("%s has the hooks %v, want one", name, hooks)
		}
	}

	_, err := try(t, func(p program) { p.other("ingress", readiness.Gate(p.ctx), readiness.WaitForReady()) })
	if err == nil || !strings.Contains(err.Error(), "pulumi.com/waitFor") {
		t.Errorf("WaitFor on a foreign resource gave %v", err)
	}
}

func TestWaitForAndDeadlines(t *testing.T) {
	configured := func(info *pulumi.RunInfo) { info.Config = map[string]string{"crd2sdk:deadline": "20m"} }
	engine := run(t, func(p program) {
		p.treeWith("stack", pulumi.Map{"annotations": pulumi.StringMap{"a": pulumi.String("b")}}, readiness.WaitForReady(), readiness.WaitFor("Sick=False"),
			readiness.WaitForField("status.phase", "Grown"), readiness.WaitForField(".status.row", ""))
		p.tree("own", pulumi.Composite(readiness.WaitForReady(), readiness.Deadline(time.Minute)))
		p.check(readiness.SetDeadline(p.ctx, time.Hour))
		p.tree("program", readiness.WaitForReady())
		p.tree("timeouts", readiness.WaitForReady(), pulumi.Timeouts(&pulumi.CustomTimeouts{Create: "5s"}))
		p.tree("plain")
	}, configured)

	annotations := engine.seen["stack"].Inputs["metadata"].ObjectValue()["annotations"].ObjectValue().Mappable()
	if annotations["a"] != "b" || annotations["pulumi.com/waitFor"] != `["condition=Ready","condition=Sick=False","jsonpath={.status.phase}=Grown","jsonpath={.status.row}"]` {
		t.Errorf("annotations: %v", annotations)
	}
	for name, want := range map[string]string{"stack": "20m0s", "own": "1m0s", "program": "1h0m0s", "timeouts": "5s", "plain": ""} {
		if got := engine.seen[name].RegisterRPC.GetCustomTimeouts().GetCreate(); got != want {
			t.Errorf("%s has the timeout %q, want %q", name, got, want)
		}
	}
	if inputs := engine.seen["plain"].Inputs; len(inputs) != 2 {
		t.Errorf("readiness changed the inputs: %v", inputs)
	}
}

func TestBadDeadlineIsAnError(t *testing.T) {
	run(t, func(p program) {
		if err := readiness.SetDeadline(p.ctx, time.Second); err == nil || !strings.Contains(err.Error(), `crd2sdk:deadline: "soon"`) {
			t.Errorf("got %v", err)
		}
	}, func(info *pulumi.RunInfo) { info.Config = map[string]string{"crd2sdk:deadline": "soon"} })
}
