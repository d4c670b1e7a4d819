package gate

import (
	"slices"
	"strings"
	"time"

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

func (g *Guard) probe() *probe {
	if g.run.ctx.RunningWithMocks() {
		return nil
	}
	opts := []pulumi.ResourceOption{pulumi.Version(g.subject.Version), pulumi.PluginDownloadURL(g.subject.DownloadURL)}
	if _, provider := g.subject.Provider(); provider != nil {
		opts = append(opts, pulumi.Provider(provider))
	}
	return &probe{g.run.ctx, g.subject.Token, opts}
}

func (p *probe) exists(token, id string) (internals.UnsafeAwaitOutputResult, error) {
	return internals.UnsafeAwaitOutput(p.ctx.Context(), p.ctx.ExistsResource(token, pulumi.String(id), nil, "", p.opts...))
}

// kindMissing reads an object with an impossible name. Only a missing kind makes that "not there": for any other
// the provider's client refuses the name, with no request and no need of a permission.
func (p *probe) kindMissing() bool {
	if p == nil || !isKind(p.token) {
		return false
	}
	missing := func(token string) bool {
		result, err := p.exists(token, "..")
		return err == nil && result.Known && result.Value == false
	}
	// The type of a Patch resource is the kind and "Patch". A kind's own name may end so too.
	patched, isPatch := strings.CutSuffix(p.token, "Patch")
	return missing(p.token) && (!isPatch || missing(patched))
}

// isKind reports whether a token is that of a kind of the cluster, and not of a release or a component.
func isKind(token string) bool {
	module, ours := strings.CutPrefix(token, "kubernetes:")
	group, _, versioned := strings.Cut(module, "/")
	return ours && versioned && !slices.Contains([]string{"helm.sh", "yaml", "kustomize"}, group)
}

// interrupted reports Ctrl-C, which the engine passes on to providers but not to a hook.
func (p *probe) interrupted() bool {
	if p == nil {
		return false
	}
	_, err := p.exists("kubernetes:core/v1:Namespace", "crd2sdk-probe")
	return err != nil && strings.Contains(err.Error(), "context canceled")
}

// awaitKind holds a resource in the program while its kind is missing, to spare it the provider's long pauses, or
// until the installs are enough, if that is given. The engine may not mean to write the resource at all, as under
// --target. So this never fails, and all its calls together wait no longer than Pacing.BriskFor after an install.
func (g *Guard) awaitKind(t *ticket, enough func([]*Install) bool) {
	pace := notready.Pace()
	for round := 0; !g.run.ctx.DryRun(); round++ {
		installs, another := g.run.snapshot()
		if enough != nil && enough(installs) || !t.probe.kindMissing() ||
			time.Since(g.run.startKindClock()) >= min(pace.BriskFor, g.Deadline-providerPatience) {
			return
		}
		if round > 0 {
			g.run.tell(t, notready.ByID(notready.CRD), subject(g.subject.Token, g.subject.Name), g.Deadline, "the cluster does not serve "+g.subject.Token)
		}
		select {
		case <-another:
		case <-time.After(pace.Interval):
		}
	}
}

func (r *Run) startKindClock() time.Time {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.kindMissedAt.IsZero() {
		r.kindMissedAt = time.Now()
	}
	return r.kindMissedAt
}

func (r *Run) restartKindClock() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.kindMissedAt = time.Time{}
}
