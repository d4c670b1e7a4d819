// Package stack is what all generated SDKs in one run of a program share: the saved state, and a lock on each CRD.
// Each SDK has its own copy of this package, so they meet in a variable of the standard library.
package stack

import (
	"context"
	"expvar"
	"fmt"
	"path"
	"sync"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// table is published by the first copy of this package to start. What it holds must have types that all copies know.
type table struct{ sync.Map }

func (*table) String() string { return "{}" }

type anyTable interface {
	LoadOrStore(key, value any) (any, bool)
	Delete(key any)
}

var runs = func() anyTable {
	const name = "crd2sdk.v1"
	if expvar.Get(name) == nil {
		expvar.Publish(name, new(table))
	}
	return expvar.Get(name).(anyTable)
}()

// shared returns the value that the first caller in a run gave for a key.
func shared[T any](ctx *pulumi.Context, key string, value T) T {
	// Derived contexts share their Log, and two stacks in one process do not.
	run, known := runs.LoadOrStore(ctx.Log, new(sync.Map))
	if !known {
		context.AfterFunc(ctx.Context(), func() { runs.Delete(ctx.Log) })
	}
	first, _ := run.(*sync.Map).LoadOrStore(key, value)
	return first.(T)
}

// Locker takes a lock that other processes of the run see too.
type Locker = func(name string) (unlock func(), err error)

// ShareLocks makes [Lock] take that lock as well. It must come before the run's first call of Lock.
func ShareLocks(ctx *pulumi.Context, locker Locker) { shared(ctx, "locker", locker) }

// Lock waits until no other install of this run holds a name, and holds it until unlock is first called.
func Lock(ctx *pulumi.Context, name string) (unlock func(), err error) {
	mutex := shared(ctx, "lock "+name, new(sync.Mutex))
	mutex.Lock()
	release := func() {}
	if locker := shared[Locker](ctx, "locker", nil); locker != nil {
		if release, err = locker(name); err != nil {
			mutex.Unlock()
			return nil, err
		}
	}
	return sync.OnceFunc(func() { release(); mutex.Unlock() }), nil
}

// Claim notes that the program has declared something of a name.
func Claim(ctx *pulumi.Context, name string) {
	shared(ctx, "claimed "+name, new(sync.Once)).Do(func() { close(claim(ctx, name)) })
}

func claim(ctx *pulumi.Context, name string) chan struct{} {
	return shared(ctx, "claim "+name, make(chan struct{}))
}

// AwaitClaim reports whether it has, or does within a time.
func AwaitClaim(ctx *pulumi.Context, name string, patience time.Duration) bool {
	select {
	case <-claim(ctx, name):
		return true
	case <-time.After(patience):
		return false
	}
}

// LookUpRoot registers a lookup of the stack's own resource. It waits for its options as any resource does, and
// creates nothing.
func LookUpRoot(ctx *pulumi.Context, opts ...pulumi.ResourceOption) (pulumi.Resource, error) {
	root, lookup := resource.DefaultRootStackURN(tokens.QName(ctx.Stack()), tokens.PackageName(ctx.Project())), new(pulumi.ResourceState)
	return lookup, ctx.RegisterResource(string(root.Type()), root.Name(), nil, lookup, append(opts, pulumi.URN_(string(root)))...)
}

// State has the outputs of each resource, with its secrets in the open: compare them, and never pass them on.
type State = map[resource.URN]func() resource.PropertyValue

// Saved returns the state as the backend had it at the first call in this run. `pulumi up --refresh` has not updated that.
func Saved(ctx *pulumi.Context) (State, error) {
	return shared(ctx, "saved", sync.OnceValues(func() (State, error) { return read(ctx) }))()
}

func read(ctx *pulumi.Context) (State, error) {
	state := State{}
	if ctx.RunningWithMocks() {
		return state, nil
	}
	var answer struct {
		Resources map[string]struct {
			Outputs any `pulumi:"outputs"`
		} `pulumi:"outputs"`
	}
	ask := func(stack string) error {
		args := struct {
			Name string `pulumi:"stackName"`
		}{stack}
		_, err := ctx.InvokePackageRaw("pulumi:pulumi:readStackResourceOutputs", args, &answer, "")
		return err
	}
	// Self-managed backends of the old layout know a stack only by its short name.
	askByEitherName := func() error {
		err := ask(path.Join(ctx.Organization(), ctx.Project(), ctx.Stack()))
		if err != nil && ctx.Organization() == "organization" && ask(ctx.Stack()) == nil {
			return nil
		}
		return err
	}
	err := askByEitherName()
	// A file backend is empty for a moment whenever the engine saves, which it does during this very run.
	for pause := 25 * time.Millisecond; err != nil && pause < time.Second; pause *= 2 {
		time.Sleep(pause)
		err = askByEitherName()
	}
	if err != nil {
		return nil, fmt.Errorf("reading the stack's state: %w", err)
	}
	for name, r := range answer.Resources {
		if urn := resource.URN(name); urn.IsValid() {
			state[urn] = sync.OnceValue(func() resource.PropertyValue { return resource.NewPropertyValueRepl(r.Outputs, nil, withoutAssets) })
		}
	}
	return state, nil
}

func withoutAssets(value any) (resource.PropertyValue, bool) {
	_, isAsset := value.(pulumi.AssetOrArchive)
	return resource.NewNullProperty(), isAsset
}
