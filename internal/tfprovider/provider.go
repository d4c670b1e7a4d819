// Package tfprovider is terraform-provider-crd2sdk, which all generated modules use. It holds no policy: package apply
// writes and waits, package verdict checks, and package decide says what an install may do. Start at [Serve].
package tfprovider

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	framework "github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-log/tflog"

	"github.com/crd2sdk/crd2sdk/internal/apply"
	"github.com/crd2sdk/crd2sdk/internal/tfschema"
	"github.com/crd2sdk/crd2sdk/internal/verdict"
	"github.com/crd2sdk/crd2sdk/internal/version"
)

type provider struct {
	connection
	deadline time.Duration
	// modules maps a module's folder to the function that reads it once.
	modules sync.Map
	// definitions is held from the reading of CRDs to their writing. Two installs would both find one missing, and the later would win.
	definitions sync.Mutex
	// claims maps an object's identity to its *claim.
	claims sync.Map
}

func (*provider) Metadata(_ context.Context, _ framework.MetadataRequest, resp *framework.MetadataResponse) {
	resp.TypeName, resp.Version = "crd2sdk", version.String()
}

func (p *provider) Configure(_ context.Context, req framework.ConfigureRequest, resp *framework.ConfigureResponse) {
	p.settings, p.isUnknown = attributesOf(req.Config.Raw), !req.Config.Raw.IsFullyKnown()
	var err error
	p.deadline, err = p.deadlineOf(p.settings)
	report(&resp.Diagnostics, "Invalid provider configuration", err)
}

func (p *provider) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{
		func() resource.Resource { return &objectResource{p} },
		func() resource.Resource { return &crdResource{p} },
		func() resource.Resource { return &crdsResource{p} },
		func() resource.Resource { return &installResource{p} },
		func() resource.Resource { return &installedResource{p} },
	}
}

func (p *provider) DataSources(context.Context) []func() datasource.DataSource {
	return []func() datasource.DataSource{func() datasource.DataSource { return &objectSource{p} }}
}

// deadlineOf returns the wait_timeout of a block, or else the provider's.
func (p *provider) deadlineOf(block attributes) (time.Duration, error) {
	text := block.text("wait_timeout")
	if text == "" {
		return p.deadline, nil
	}
	deadline, err := time.ParseDuration(text)
	if err != nil || deadline < 0 {
		return 0, errors.New("wait_timeout must be a duration such as 90s or 15m")
	}
	return deadline, nil
}

// patience reports to the log, since a provider has no other way to speak while it works.
func patience(ctx context.Context, subject fmt.Stringer, deadline time.Duration) apply.Patience {
	return apply.Patience{Subject: subject.String(), Deadline: deadline, Say: func(line string) { tflog.Warn(ctx, line) }}
}

// module is a generated module's schema.json.
type module struct {
	*tfschema.File
	// kind is nil but in the module of a kind.
	kind *verdict.Kind
}

// module takes a folder, or "" for a resource that stands outside the modules.
func (p *provider) module(folder string) (*module, error) {
	read, _ := p.modules.LoadOrStore(folder, sync.OnceValues(func() (m *module, err error) {
		if m = (&module{File: &tfschema.File{}}); folder == "" {
			return m, nil
		}
		if m.File, err = tfschema.Read(folder); err == nil && m.CRD != nil {
			m.kind, err = verdict.New(m.CRD)
		}
		return m, err
	}))
	return read.(func() (*module, error))()
}

// report adds an error, if there is one, and says whether there was.
func report(diags *diag.Diagnostics, summary string, err error) (failed bool) {
	if err != nil {
		diags.AddError(summary, explain(err))
	}
	return err != nil
}

// explain adds the option that gets past an error, where there is one.
func explain(err error) string {
	if _, gaveUp := errors.AsType[apply.GaveUp](err); gaveUp {
		return err.Error() + "\nTo wait longer, set wait_timeout"
	} else if errors.Is(err, apply.ErrConflict) {
		return err.Error() + "\nSet force_conflicts to take them over, or leave them out"
	}
	return err.Error()
}
