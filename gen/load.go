package gen

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/internal/lock"
	"github.com/crd2sdk/crd2sdk/gen/internal/lower"
	"github.com/crd2sdk/crd2sdk/gen/internal/names"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/chart"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/crd"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/source"
	"github.com/crd2sdk/crd2sdk/gen/internal/validate"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/version"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// SDK is a configuration's inputs as a typed model, with every name settled.
type SDK struct {
	Package *model.Package
	// Names records the settled names. Pass it in [Options] to keep them in a later SDK.
	Names    Names
	Warnings []diag.Diagnostic

	config *config.Config
	// defaults returns the chart's own values.
	defaults func() map[string]any
	// lock describes these inputs, and previous is the one on disk. Only a configuration file has them.
	lock, previous *lock.Lock
}

// Load reads the inputs that cfg names, under the lock beside its file if there is one. It needs no outputs, and
// writes nothing but the download cache.
func Load(ctx context.Context, cfg *config.Config, options Options) (*SDK, error) {
	if err := cfg.Validate(); err != nil {
		return nil, err
	}
	sdk, err := openLock(cfg)
	if err != nil {
		return nil, err
	}
	if err := sdk.load(ctx, sdk.earlierNames(options), options); err != nil {
		return nil, err
	}
	return sdk, nil
}

// openLock returns an SDK that is yet to be loaded.
func openLock(cfg *config.Config) (sdk *SDK, err error) {
	sdk = &SDK{config: cfg}
	if cfg.File != "" {
		sdk.previous, err = lock.Read(cfg.LockFile())
	}
	if sdk.previous == nil && err == nil && cfg.InList() {
		// Starting afresh would forget the names and the last release of the SDK that the file had before its list.
		single := (&config.Config{File: cfg.File}).LockFile()
		if _, err := os.Stat(single); err == nil {
			return nil, diag.Diagnostic{Pos: diag.Pos{File: single}, Message: fmt.Sprintf(
				"each SDK of a list has its own lock; rename this one after the SDK that it belongs to, as in %s", cfg.LockFile())}
		}
	}
	return sdk, err
}

func (s *SDK) reader(options Options) *source.Reader {
	pins := s.previous
	if options.UpdateLock {
		pins = pins.WithoutDigests()
	}
	return &source.Reader{
		Config: s.config, Lock: pins,
		Stdin: options.Stdin, CacheDir: options.CacheDir, Timeout: options.Timeout, Progress: options.Progress,
	}
}

// earlierNames returns the names to keep: the lock's, if there is one.
func (s *SDK) earlierNames(options Options) names.Ledger {
	if s.previous != nil {
		return s.previous.Names
	}
	return options.Names
}

func (s *SDK) load(ctx context.Context, earlier names.Ledger, options Options) error {
	cfg := s.config
	var diags diag.List
	in, err := s.read(ctx, options, nil, &diags)
	if err != nil {
		return err
	}
	lower.PackageKeeping(s.Package, cfg, earlier.OwnTypes(), &diags)
	s.Names = names.Assign(s.Package, earlier, &diags)
	if diags.Err() == nil && len(cfg.Outputs()) > 0 {
		chart.Plan(s.Package, in.reading, &diags)
	}
	// Only a comparison and the reference need the demands, and outputs that flags name have no lock to compare with.
	if diags.Err() == nil && in.reading != nil && (cfg.File != "" || len(cfg.Outputs()) == 0 || cfg.Docs.Out != "") {
		diags.Add(s.findDemands(ctx, in))
	}
	if cfg.File != "" {
		s.lock = newLock(cfg, in, s.Names)
	}
	s.Warnings = diags.Warnings()
	return diags.Err()
}

func (s *SDK) findDemands(ctx context.Context, in *inputs) error {
	ofTemplates, err := in.reading.Demands(ctx)
	demands := (&validate.Chart{Helm: in.chart.Chart, Display: in.chart.Display, Fetch: in.schemas}).Demands()
	// The schema's findings come in no fixed order, and the lock stores them.
	demands = append(demands, ofTemplates...)
	slices.SortFunc(demands, func(a, b model.Demand) int {
		return cmp.Or(slices.Compare(a.Path, b.Path), strings.Compare(a.Reason, b.Reason))
	})
	s.Package.Chart.Demands = slices.CompactFunc(demands, func(a, b model.Demand) bool { return len(a.Path) > 0 && slices.Equal(a.Path, b.Path) })
	return err
}

// read gives the SDK its model as the readers leave it. needed, unless nil, picks the CRD files to read.
func (s *SDK) read(ctx context.Context, options Options, needed func(yamldoc.File) bool, diags *diag.List) (*inputs, error) {
	cfg := s.config
	options.progress("reading")
	in := readInputs(ctx, s.reader(options), s.previous, needed, diags)
	if err := ctx.Err(); err != nil {
		return nil, err
	} else if err := diags.Err(); err != nil {
		return nil, err
	}
	s.Package = &model.Package{
		Name: cfg.Name, Version: cfg.SDKVersion(), About: aboutOf(cfg, diags), NotReady: cfg.Readiness.NotReady,
		CRDs: crd.Select(in.definitions(), cfg.Select, diags),
	}
	if in.reading != nil {
		s.Package.Chart = in.reading.Model
		tree := in.tree
		s.defaults = sync.OnceValue(func() map[string]any { return defaultsOf(tree) })
		s.Package.Chart.Values, s.Package.Chart.Token = in.values, cfg.Chart.Token
	}
	return in, diags.Err()
}

func aboutOf(cfg *config.Config, diags *diag.List) model.About {
	p := cfg.Package
	about := model.About{
		Description: strings.Join(strings.Fields(p.Description), " "), License: p.License, Repository: p.Repository, Homepage: p.Homepage,
		Author: strings.Join(strings.Fields(p.Author), " "), Keywords: p.Keywords,
	}
	if p.LicenseFile != "" {
		text, err := os.ReadFile(cfg.Resolve(p.LicenseFile))
		if err != nil {
			diags.Errorf(cfg.Pos("package.licenseFile"), "%v", err)
		}
		about.LicenseText = strings.ReplaceAll(string(yamldoc.UTF8(text)), "\r\n", "\n")
	}
	return about
}

func newLock(cfg *config.Config, in *inputs, ledger names.Ledger) *lock.Lock {
	l := &lock.Lock{Format: lock.Format, Generator: version.String(), Names: ledger, File: cfg.LockFile()}
	if in.chart != nil {
		l.Chart = in.chart.Locked
	}
	for _, input := range slices.Concat(in.crdInputs, in.valueInputs, in.schemaInputs) {
		l.Inputs = append(l.Inputs, lock.Input{Source: input.Source, Digest: input.Digest()})
	}
	slices.SortFunc(l.Inputs, func(a, b lock.Input) int { return strings.Compare(a.Source, b.Source) })
	l.Inputs = slices.Compact(l.Inputs)
	return l
}
