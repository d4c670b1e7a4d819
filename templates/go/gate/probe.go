package gate

import (
	"strings"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/internals"

	"github.com/crd2sdk/crd2sdk/templates/go/notready"
)

// providerPatience is how long the provider keeps a create whose kind is missing. It tries after 0, 1, 3, 7, 15
// and 31 seconds, and then sleeps once more.
const providerPatience = 63 * time.Second

// probe asks a resource's provider whether its kind is missing, and whether the user has pressed Ctrl-C. Both only
// shorten a wait. So where it cannot ask, as under mocks, in which the probe is nil, both answers are false.
type probe struct {
	ctx   *pulumi.Context
	token string
	opts  []pulumi.ResourceOption
}

func (g *Guard) probe(inputs resource.PropertyValue) *probe {
	if g.run.ctx.RunningWithMocks() {
		return nil
	}
	opts := []pulumi.ResourceOption{pulumi.Version(g.options.Version), pulumi.PluginDownloadURL(g.options.PluginDownloadURL)}
	if provider := ProviderOf(g.res); provider != nil {
		opts = append(opts, pulumi.Provider(provider))
	}
	// The type of a Patch resource is the kind and "Patch". The cluster has no kind of that name.
	token := g.token
	if kind, _ := (resource.PropertyPath{"kind"}).Get(inputs); kind.V != token[strings.LastIndex(token, ":")+1:] {
		token = strings.TrimSuffix(token, "Patch")
	}
	return &probe{g.run.ctx, token, opts}
}

func (p *probe) exists(token, id string) (internals.UnsafeAwaitOutputResult, error) {
	return internals.UnsafeAwaitOutput(p.ctx.Context(), p.ctx.ExistsResource(token, pulumi.String(id), nil, "", p.opts...))
}

// kindMissing reads an object with an impossible name. Only a missing kind makes that "not there": for any other
// the provider's client refuses the name, with no request and no need of a permission.
func (p *probe) kindMissing() bool {
	if p == nil || strings.HasPrefix(p.token, "kubernetes:helm.sh/") {
		return false
	}
	result, err := p.exists(p.token, "..")
	return err == nil && result.Known && result.Value == false
}

// interrupted reports Ctrl-C, which the engine passes on to providers but not to a hook.
func (p *probe) interrupted() bool {
	if p == nil {
		return false
	}
	_, err := p.exists("kubernetes:core/v1:Namespace", "crd2sdk-probe")
	return err != nil && strings.Contains(err.Error(), "context canceled")
}

// awaitKind holds a resource in the program while its kind is missing, to spare it the provider's long pauses.
// The engine may not mean to write the resource at all, as under --target. So this never fails, and all its calls in
// a run together wait no longer than Pacing.BriskFor.
func (g *Guard) awaitKind(t *ticket) {
	if g.run.ctx.DryRun() || !t.probe.kindMissing() {
		return
	}
	pace := notready.Pace()
	start, limit := g.run.firstMissingKind(), min(pace.BriskFor, g.Deadline-providerPatience)
	for time.Since(start) < limit {
		time.Sleep(pace.Interval)
		if !t.probe.kindMissing() {
			return
		}
		g.run.tell(t, notready.ByID(notready.CRD), subject(g.token, g.name), g.Deadline, "the cluster does not serve "+g.token)
	}
}
