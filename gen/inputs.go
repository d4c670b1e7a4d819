package gen

import (
	"context"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/internal/lock"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/chart"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/crd"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/source"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/subcharts"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/usage"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/values"
	"github.com/crd2sdk/crd2sdk/gen/model"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// parallelReads bounds the entries of one list that are fetched at once.
const parallelReads = 8

// inputs is everything that a configuration names, fetched and read.
type inputs struct {
	reader *source.Reader
	diags  *diag.List
	// locked is the lock on disk, even in a run that updates it.
	locked *lock.Lock
	// needed, if set, picks the CRD files to read. Where it has left one out, crdFiles has them all.
	needed   func(yamldoc.File) bool
	crdFiles []yamldoc.File

	crdInputs, valueInputs, schemaInputs []*source.Input
	ownCRDs, chartCRDs                   []*model.CRD
	chart                                *source.Chart
	reading                              *chart.Reading
	values                               *model.Type
	tree                                 *subcharts.Node
	valueFiles                           []yamldoc.File
	schemas                              values.Fetch
}

// readInputs reads the CRDs and the chart side by side. The result is whole only if diags has no error.
func readInputs(ctx context.Context, reader *source.Reader, locked *lock.Lock, needed func(yamldoc.File) bool, diags *diag.List) *inputs {
	in := &inputs{reader: reader, locked: locked, needed: needed, diags: diags}
	fetchChart := sync.OnceValue(func() *source.Chart {
		fetched, err := reader.Chart(ctx)
		if diags.Add(err); err != nil {
			return nil
		}
		return fetched
	})
	var work sync.WaitGroup
	if reader.Config.Chart.Ref != "" {
		work.Go(func() { in.readChart(ctx, fetchChart) })
	}
	if len(reader.Config.CRDs) > 0 {
		in.readCRDs(ctx, fetchChart)
	}
	if work.Wait(); in.reading != nil {
		in.chartCRDs = in.reading.Definitions(in.ownCRDs, diags)
	}
	return in
}

// fetch reads a list of entries, and returns their files in its order.
func (in *inputs) fetch(ctx context.Context, refs []string, readOne func(context.Context, string) (*source.Input, error), fetchChart func() *source.Chart) (read []*source.Input, files []yamldoc.File) {
	read = make([]*source.Input, len(refs))
	var group errgroup.Group
	group.SetLimit(parallelReads)
	for i, ref := range refs {
		group.Go(func() error {
			if version := in.reader.Config.Upstream.Version; version != "" && config.FollowsChart(ref) {
				ref = strings.ReplaceAll(ref, "{version}", version)
			} else if config.FollowsChart(ref) {
				fetched := fetchChart()
				if fetched == nil {
					return nil
				}
				about := fetched.Chart.Metadata
				ref = strings.NewReplacer("{version}", about.Version, "{appVersion}", about.AppVersion).Replace(ref)
			}
			input, err := readOne(ctx, ref)
			if in.diags.Add(err); err != nil {
				return nil
			}
			if read[i] = input; input.Chart != nil {
				input.Files = chart.CRDFiles(ctx, input.Chart, input.Display, in.diags)
			}
			return nil
		})
	}
	_ = group.Wait() // Problems are in diags.
	read = slices.DeleteFunc(read, func(input *source.Input) bool { return input == nil })
	for _, input := range read {
		files = append(files, input.Files...)
	}
	return read, files
}

func (in *inputs) readCRDs(ctx context.Context, fetchChart func() *source.Chart) {
	var files []yamldoc.File
	in.crdInputs, files = in.fetch(ctx, in.reader.Config.CRDs, in.reader.ReadCRDs, fetchChart)
	if in.needed != nil {
		picked := slices.DeleteFunc(slices.Clone(files), func(file yamldoc.File) bool { return !in.needed(file) })
		if len(picked) < len(files) {
			if in.ownCRDs = crd.Read(picked, in.diags); len(in.ownCRDs) > 0 {
				in.crdFiles = files
				return
			}
		}
	}
	in.ownCRDs = crd.Read(files, in.diags)
	if len(in.ownCRDs) > 0 || in.diags.Err() != nil {
		return
	}
	for _, input := range in.crdInputs {
		in.diags.Errorf(diag.Pos{File: input.Display}, "no CustomResourceDefinition found")
	}
}

func (in *inputs) readChart(ctx context.Context, fetchChart func() *source.Chart) {
	settings := in.reader.Config.Chart
	in.valueInputs, in.valueFiles = in.fetch(ctx, settings.Values, in.reader.Read, fetchChart)
	if in.chart = fetchChart(); in.chart == nil || len(in.valueInputs) < len(settings.Values) {
		return
	}
	var work sync.WaitGroup
	defer work.Wait()
	tree := subcharts.Tree(in.chart.Chart, in.chart.Display)
	in.tree, in.schemas = tree, in.fetchSchema(ctx)
	// The first rendering needs no analysis, so the two run side by side.
	analysis := sync.OnceValue(func() *usage.Analysis { return usage.Trace(tree, in.diags) })
	work.Go(func() { in.values = values.Read(tree, analysis, in.chart.Private, in.schemas, in.diags) })
	in.reading = chart.Read(ctx, chart.Source{
		Chart: in.chart.Chart, Tree: tree, Analysis: analysis, Private: in.chart.Private, Repo: in.chart.Repo, Ref: in.chart.Ref,
		Values: in.valueFiles, Set: settings.Set,
	}, in.diags)
}

// fetchSchema returns the way to the schemas that a chart's own refers to. One that cannot be had is an error only
// if the lock has it, since the SDK would then lose types.
func (in *inputs) fetchSchema(ctx context.Context) values.Fetch {
	type download struct {
		input *source.Input
		err   error
	}
	downloads := map[string]download{}
	return func(address string, at diag.Pos) *yamldoc.File {
		got, known := downloads[address]
		if !known {
			got.input, got.err = in.reader.Read(ctx, address)
			downloads[address] = got
		}
		switch {
		case got.err == nil:
			in.schemaInputs = append(in.schemaInputs, got.input)
			return &got.input.Files[0]
		case in.locked.Digest(source.LockedName(address)) != "":
			in.diags.Errorf(at, "$ref leads to a schema that is locked: %v", got.err)
		default:
			in.diags.Warnf(at, "$ref cannot be followed, so this value is left open: %v", got.err)
		}
		return nil
	}
}

// definitions returns all CRDs, sorted by name. Where both define a kind, the CRD inputs win over the chart.
func (in *inputs) definitions() []*model.CRD {
	all := slices.Clone(in.ownCRDs)
	for _, shipped := range in.chartCRDs {
		if !slices.ContainsFunc(in.ownCRDs, func(own *model.CRD) bool {
			return own.Name == shipped.Name || own.Group == shipped.Group && own.Kind == shipped.Kind
		}) {
			all = append(all, shipped)
		}
	}
	slices.SortFunc(all, func(a, b *model.CRD) int { return strings.Compare(a.Name, b.Name) })
	return all
}
