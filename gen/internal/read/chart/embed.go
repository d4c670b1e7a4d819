package chart

import (
	"errors"
	"maps"
	"regexp"
	"slices"

	"helm.sh/helm/v4/pkg/chart/common"
	helm "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/ignore"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/source"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/subcharts"
	"github.com/crd2sdk/crd2sdk/gen/internal/read/usage"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// embed puts a copy of the chart among the SDK's assets. It has what Helm itself reads, and of the other files only
// those that a template reads.
func (r *Reading) embed(pkg *model.Package, diags *diag.List) {
	src := r.source
	var withheld []source.PrivateFile
	slim := subcharts.Clone(src.Chart)
	var prune func(c *helm.Chart)
	prune = func(c *helm.Chart) {
		forHelm := folderFiles(c)
		c.Files = slices.DeleteFunc(slices.Clone(c.Files), func(file *common.File) bool {
			if file.Name == "requirements.yaml" || slices.Contains(forHelm, file) {
				return false
			}
			precision := precisionOf(file, src.Analysis().FileReads)
			// Nearly every chart has this hidden file, and no computed name means it. To check that would cost two renderings.
			if file.Name == ignore.HelmIgnore && precision == usage.Computed {
				return true
			}
			private, isPrivate := source.FindPrivate(file, src.Private)
			if licence.MatchString(file.Name) && !isPrivate {
				return false
			}
			if !isPrivate && precision == usage.Computed && otherValues.MatchString(file.Name) {
				private, isPrivate = source.PrivateFile{Name: file.Name, Reason: "looks like a values file"}, true
			}
			if precision != 0 && isPrivate && !meantToShip(private.Reason, precision) {
				withheld = append(withheld, private)
				return true
			}
			return precision == 0
		})
		for _, subchart := range c.Dependencies() {
			prune(subchart)
		}
	}
	prune(slim)
	if len(withheld) > 0 {
		r.checkWithheld(slim, withheld, diags)
	}

	pack := func(c *helm.Chart, wrapped wrappers) (name string, files map[string][]byte) {
		files = map[string][]byte{}
		err := collect(files, "", c, wrapped)
		name, data, packErr := archive(files)
		if err = errors.Join(err, packErr); err != nil {
			diags.Errorf(diag.Pos{File: src.Tree.Dir}, "packing the chart: %v", err)
		}
		pkg.Assets[name] = data
		return name, files
	}
	kept, all := wrappers{}.with(keepTemplate, r.unkept), map[string][]byte{}
	diags.Add(collect(all, "", subcharts.Clone(src.Chart), kept))
	var files map[string][]byte
	if pkg.Install.Archive, files = pack(slim, kept); len(r.apart) > 0 {
		pkg.Install.Apart, _ = pack(slim, kept.with(dropTemplate, r.apart))
		pkg.Install.APIs = r.apis
	}
	pkg.Embedded = slices.Sorted(maps.Keys(files))
	pkg.LeftOut = slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(name string) bool { _, embedded := files[name]; return embedded })
}

var (
	// A copy of a chart must carry its licence.
	licence = regexp.MustCompile(`(?i)^(licen[cs]e|notice|copying)(\.\w+)?$`)
	// Beside values.yaml, charts in a user's repository often have the values of each environment.
	otherValues = regexp.MustCompile(`(?i)^[^/]*(values|secret)[^/]*\.(ya?ml|json)$`)
)

// precisionOf returns how precisely any template asks for a file, or 0 if none does.
func precisionOf(file *common.File, reads []usage.FileRead) (best usage.Precision) {
	for _, read := range reads {
		if read.Precision > best && read.Matches(file.Name) && slices.Contains(read.Chart.Chart.Files, file) {
			best = read.Precision
		}
	}
	return best
}

// meantToShip reports whether a template asks for a private file so precisely that its author must have meant it.
func meantToShip(reason source.Reason, precision usage.Precision) bool {
	switch reason {
	case source.ValuesOfThisRun:
		return false
	case source.LinkOutOfTheChart:
		return precision >= usage.Globbed
	default:
		return precision == usage.Named
	}
}

// checkWithheld refuses a copy that would render something else than the chart does. Only the user knows whether the
// files that it lacks are secrets or parts of the chart.
func (r *Reading) checkWithheld(slim *helm.Chart, withheld []source.PrivateFile, diags *diag.List) {
	want, known, _ := r.render(r.source.Chart) // It has rendered with these before.
	if got, faults, err := r.render(slim); err == nil && maps.Equal(got, want) && slices.Equal(faults, known) {
		return
	}
	for _, file := range withheld {
		diags.Errorf(diag.Pos{File: r.source.Tree.Dir + "/" + file.Name}, "the chart's templates read this file, so the SDK's copy of the chart "+
			"would need it, but it %s; list it in .helmignore, or put what the chart needs in a plain file of its own", file.Reason)
	}
}
