package gate

import (
	"context"
	"net"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/crd2sdk/crd2sdk/templates/go/notready"
)

const webhookDown = `failed calling webhook "w": connection refused`

type logRecorder struct {
	pulumi.Log
	warnings, errors []string
}

func (l *logRecorder) Warn(message string, _ *pulumi.LogArgs) error {
	l.warnings = append(l.warnings, message)
	return nil
}

func (l *logRecorder) Error(message string, _ *pulumi.LogArgs) error {
	l.errors = append(l.errors, message)
	return nil
}

// failForever plays the engine for an operation that never succeeds.
func failForever(t *testing.T, info pulumi.RunInfo, operation, message string) (failures int, took time.Duration, log *logRecorder) {
	synctest.Test(t, func(t *testing.T) {
		ctx, err := pulumi.NewContext(t.Context(), info)
		if err != nil {
			t.Fatal(err)
		}
		log = &logRecorder{}
		ctx.Log = log
		r, err := newRun(ctx)
		if err != nil {
			t.Fatal(err)
		}
		args := &pulumi.ErrorHookArgs{Name: "oak", Type: "kubernetes:orchard.example.com/v1:Tree", FailedOperation: operation}
		start := time.Now()
		for retry := true; retry; {
			args.Errors = append(args.Errors, message)
			retry = r.OnError(args)
		}
		failures, took = len(args.Errors), time.Since(start)
	})
	return failures, took, log
}

func TestDefaultDeadline(t *testing.T) {
	failures, took, log := failForever(t, pulumi.RunInfo{}, "create", webhookDown)
	if failures >= 100 || took != 10*time.Minute || len(log.warnings) < 10 || len(log.warnings) > 21 {
		t.Errorf("%d failures and %d warnings in %v", failures, len(log.warnings), took)
	}
	for _, want := range []string{`Tree "oak"`, "the admission webhook after 10m0s", webhookDown, "Check that", "readiness.Deadline"} {
		if len(log.errors) != 1 || !strings.Contains(log.errors[0], want) {
			t.Errorf("the error lacks %q: %q", want, log.errors)
		}
	}
}

func TestPreviewDeadline(t *testing.T) {
	if _, took, _ := failForever(t, pulumi.RunInfo{DryRun: true}, "create", webhookDown); took != notready.Pace().PreviewDeadline {
		t.Errorf("a preview waited %v", took)
	}
}

func TestDeleteDoesNotWaitForItsCRD(t *testing.T) {
	if failures, _, _ := failForever(t, pulumi.RunInfo{}, "delete", `no matches for kind "Tree"`); failures != 1 {
		t.Errorf("%d attempts", failures)
	}
}

// fakeEngine has error hooks, with the real engine's rule that a name is taken once.
type fakeEngine struct {
	pulumirpc.UnimplementedResourceMonitorServer
	pulumirpc.UnimplementedEngineServer
	old   bool
	hooks sync.Map
}

func (e *fakeEngine) SupportsFeature(context.Context, *pulumirpc.SupportsFeatureRequest) (*pulumirpc.SupportsFeatureResponse, error) {
	return &pulumirpc.SupportsFeatureResponse{HasSupport: !e.old}, nil
}

func (e *fakeEngine) RequirePulumiVersion(context.Context, *pulumirpc.RequirePulumiVersionRequest) (*pulumirpc.RequirePulumiVersionResponse, error) {
	if e.old {
		return nil, status.Error(codes.Unimplemented, "unknown method")
	}
	return &pulumirpc.RequirePulumiVersionResponse{}, nil
}

func (e *fakeEngine) RegisterErrorHook(_ context.Context, hook *pulumirpc.RegisterErrorHookRequest) (*emptypb.Empty, error) {
	if _, taken := e.hooks.LoadOrStore(hook.GetName(), true); taken {
		return nil, status.Errorf(codes.Unknown, "resource hook already registered for name %q", hook.GetName())
	}
	return &emptypb.Empty{}, nil
}

// Invoke answers the lookup of the stack's own resource.
func (e *fakeEngine) Invoke(_ context.Context, call *pulumirpc.ResourceInvokeRequest) (*pulumirpc.ResourceInvokeResponse, error) {
	found, err := structpb.NewStruct(map[string]any{"urn": call.GetArgs().GetFields()["urn"].GetStringValue(), "id": "", "state": map[string]any{}})
	return &pulumirpc.ResourceInvokeResponse{Return: found}, err
}

func (e *fakeEngine) connect(t *testing.T) *pulumi.Context {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	server := grpc.NewServer()
	pulumirpc.RegisterResourceMonitorServer(server, e)
	pulumirpc.RegisterEngineServer(server, e)
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(server.Stop)
	ctx, err := pulumi.NewContext(t.Context(), pulumi.RunInfo{Project: "project", Stack: "stack", MonitorAddr: listener.Addr().String(), EngineAddr: listener.Addr().String()})
	if err != nil {
		t.Fatal(err)
	}
	return ctx
}

func TestOldCLIIsToldTheVersion(t *testing.T) {
	if _, err := RunOf((&fakeEngine{old: true}).connect(t)); err == nil || !strings.Contains(err.Error(), "Pulumi CLI "+minimumCLI) {
		t.Errorf("got %v", err)
	}
}

func TestContextsOnOneEngineGetTheirOwnHooks(t *testing.T) {
	engine, names := &fakeEngine{}, map[string]bool{}
	for range 3 {
		r, err := RunOf(engine.connect(t))
		if err != nil {
			t.Fatal(err)
		}
		names[r.hook.Name] = true
	}
	if len(names) != 3 {
		t.Errorf("hooks: %v", names)
	}
}
