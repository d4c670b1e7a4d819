package plugin

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/crd2sdk/crd2sdk/internal/plugin/parameter"
	"github.com/crd2sdk/crd2sdk/templates/go/gate"
	"github.com/crd2sdk/crd2sdk/templates/go/stack"
)

// session is the plugin's part in one preview or update.
type session struct {
	sdk *parameter.Parameter
	// ctx lasts as long as the run, as that of a single request does not.
	ctx     *pulumi.Context
	wording *wording
	// ended closes when the engine wants nothing more.
	ended chan struct{}
	end   func()

	mu sync.Mutex
	// providers has one value for each Kubernetes provider, by its URN, so that the gate can compare them.
	providers map[string]func() (pulumi.ProviderResource, error)
	// constructed has the components by their URNs.
	constructed map[string]*gate.Install
	// arrivals close when the engine asks for a component, by its token and name.
	arrivals map[[2]string]*arrival
}

type arrival struct {
	once sync.Once
	came chan struct{}
}

// runRequest is a request that says which run it belongs to.
type runRequest interface {
	GetProject() string
	GetStack() string
	GetConfig() map[string]string
	GetDryRun() bool
	GetParallel() int32
	GetMonitorEndpoint() string
}

// sessionOf starts the session at the first request.
func (s *server) sessionOf(req runRequest, organization string) (*session, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	sdk := s.sdk.Load()
	if sdk == nil {
		return nil, errNoSDK
	} else if s.session != nil {
		return s.session, nil
	}
	ctx, err := pulumi.NewContext(context.Background(), pulumi.RunInfo{
		Organization: organization, Project: req.GetProject(), Stack: req.GetStack(), Config: req.GetConfig(),
		DryRun: req.GetDryRun(), Parallel: req.GetParallel(), MonitorAddr: req.GetMonitorEndpoint(), EngineAddr: s.engine,
	})
	if err != nil {
		return nil, err
	}
	words := &wording{Log: ctx.Log}
	ctx.Log = words

	// Each SDK has a process of its own, and two of them may ship one CRD.
	locks, ended := filepath.Join(os.TempDir(), fmt.Sprintf("crd2sdk-locks-%d-%s", os.Getuid(), digest(req.GetMonitorEndpoint()))), make(chan struct{})
	stack.ShareLocks(ctx, func(name string) (func(), error) {
		if err := os.MkdirAll(locks, 0o700); err != nil {
			return nil, err
		}
		return lockedfile.MutexAt(filepath.Join(locks, digest(name))).Lock()
	})
	s.session = &session{
		sdk: sdk, wording: words, ended: ended,
		ctx: gate.Serving(ctx, gate.SDK{ID: "plugin/" + sdk.Name, Components: sdk.Components, NotReady: sdk.NotReady}),
		end: sync.OnceFunc(func() {
			close(ended)
			_ = os.RemoveAll(locks)
		}),
		providers: map[string]func() (pulumi.ProviderResource, error){}, constructed: map[string]*gate.Install{}, arrivals: map[[2]string]*arrival{},
	}
	return s.session, nil
}

func digest(text string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(text))) }

// provider returns the Kubernetes provider with a URN, and nil for the default one, which has none.
func (s *session) provider(urn string) (pulumi.ProviderResource, error) {
	if !resource.URN(urn).IsValid() {
		return nil, nil
	}
	s.mu.Lock()
	if s.providers[urn] == nil {
		s.providers[urn] = sync.OnceValues(func() (pulumi.ProviderResource, error) {
			found := new(pulumi.ProviderResourceState)
			return found, s.ctx.RegisterResource(string(resource.URN(urn).Type()), resource.URN(urn).Name(), nil, found, pulumi.URN_(urn))
		})
	}
	lookUp := s.providers[urn]
	s.mu.Unlock()
	return lookUp()
}

func (s *session) arrival(token, name string) *arrival {
	s.mu.Lock()
	defer s.mu.Unlock()
	key := [2]string{token, name}
	if s.arrivals[key] == nil {
		s.arrivals[key] = &arrival{came: make(chan struct{})}
	}
	return s.arrivals[key]
}

// elsewhere is a resource that another process has registered, and that can only be depended on.
type elsewhere struct {
	pulumi.CustomResourceState
	urn string
}

func (r *elsewhere) URN() pulumi.URNOutput { return pulumi.URN(r.urn).ToURNOutput() }

func resourcesAt(urns []string) []pulumi.Resource {
	resources := make([]pulumi.Resource, len(urns))
	for i, urn := range urns {
		resources[i] = &elsewhere{urn: urn}
	}
	return resources
}
