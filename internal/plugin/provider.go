// Package plugin puts the Go runtime of templates/go behind Pulumi's provider protocol, for every other language.
// One process serves one SDK, which its parameter describes. Start at [Serve].
//
// It constructs the SDK's components (component.go). TypeScript and Python declare their kinds themselves, and
// consult the gate over a link (link.go). For the other languages it constructs the kinds too (kind.go).
package plugin

import (
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/provider"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/crd2sdk/crd2sdk/internal/plugin/parameter"
	"github.com/crd2sdk/crd2sdk/internal/version"
)

// Serve answers the engine that the command line names, until it has finished.
func Serve() error {
	return provider.Main(parameter.Plugin, func(host *provider.HostClient) (pulumirpc.ResourceProviderServer, error) {
		s := &server{}
		if host != nil {
			s.engine = host.EngineConn().Target()
		}
		return s, nil
	})
}

// server has no configuration, and no custom resource of its own.
type server struct {
	pulumirpc.UnimplementedResourceProviderServer
	engine string
	sdk    atomic.Pointer[parameter.Parameter]

	mu      sync.Mutex
	session *session
}

var errNoSDK = errors.New("this plugin serves a generated SDK, and has been given none. Try: pulumi package add crd2sdk -- --name NAME --chart CHART")

func (*server) GetPluginInfo(context.Context, *emptypb.Empty) (*pulumirpc.PluginInfo, error) {
	// A build from a checkout has no release of its own, and can do all that the SDKs of that checkout ask for.
	release, isRelease := strings.CutPrefix(version.String(), "v")
	if !isRelease || strings.Contains(release, "-") {
		release = parameter.PluginVersion
	}
	return &pulumirpc.PluginInfo{Version: release}, nil
}

func (s *server) Attach(_ context.Context, req *pulumirpc.PluginAttach) (*emptypb.Empty, error) {
	s.engine = req.GetAddress()
	return &emptypb.Empty{}, nil
}

func (s *server) Parameterize(ctx context.Context, req *pulumirpc.ParameterizeRequest) (_ *pulumirpc.ParameterizeResponse, err error) {
	packed := req.GetValue().GetValue()
	if args := req.GetArgs(); args != nil {
		if packed, err = generateParameter(ctx, args.GetArgs()); err != nil {
			return nil, err
		}
	}
	sdk, err := parameter.Open(packed)
	if err != nil {
		return nil, err
	}
	s.sdk.Store(sdk)
	return &pulumirpc.ParameterizeResponse{Name: sdk.Name, Version: sdk.Version}, nil
}

func (s *server) GetSchema(context.Context, *pulumirpc.GetSchemaRequest) (*pulumirpc.GetSchemaResponse, error) {
	sdk := s.sdk.Load()
	if sdk == nil {
		return nil, errNoSDK
	}
	schema, err := schemaOf(sdk)
	return &pulumirpc.GetSchemaResponse{Schema: string(schema)}, err
}

func (*server) Configure(context.Context, *pulumirpc.ConfigureRequest) (*pulumirpc.ConfigureResponse, error) {
	return &pulumirpc.ConfigureResponse{AcceptSecrets: true, AcceptResources: true, AcceptOutputs: true, SupportsPreview: true}, nil
}

// Cancel comes on Ctrl-C, and at the end of every run.
func (s *server) Cancel(context.Context, *emptypb.Empty) (*emptypb.Empty, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.session != nil {
		s.session.end()
	}
	return &emptypb.Empty{}, nil
}
