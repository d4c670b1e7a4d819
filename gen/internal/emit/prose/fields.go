package prose

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

// What every language says of the same things.
const (
	CRDsSummary      = "Installs the CustomResourceDefinitions of this SDK that no chart ships. This SDK's resources for the same provider wait for them."
	NeedsPlugin      = "Programs need crd2sdk's Pulumi plugin, `pulumi-resource-crd2sdk`."
	ReferenceSummary = "A reference to this object. A resource that uses it depends on this one."
)

// PackageSummary describes a Pulumi SDK.
func PackageSummary(pkg *model.Package) string {
	return cmp.Or(pkg.About.Description, "A typed Pulumi SDK for "+pkg.Name+", whose resources wait until their operator is ready.")
}

// ChartSummary describes the chart's component.
func ChartSummary(chart *model.Chart) string {
	return fmt.Sprintf("Installs the Helm chart %s %s with its CRDs. This SDK's resources for the same provider wait for it.", chart.Name, chart.Version)
}

// PatchSummary describes the Patch of a kind.
func PatchSummary(r *model.Resource) string {
	return "Sets some fields of an existing " + r.CRD.Kind + ", and leaves the others as they are. None is required but the object's name. " +
		"Deleting it gives those fields up, and leaves the object."
}

// Variants returns what a field says at each path that shares its type. Where they differ, each text names a path at
// which it holds.
func Variants(twins []model.Path, text func(*model.Field) string, emptyCounts bool) []string {
	const shown = 4
	var texts, labelled []string
	for _, twin := range twins {
		says := text(twin.Field)
		if slices.Contains(texts, says) || says == "" && !emptyCounts {
			continue
		}
		if texts = append(texts, says); len(labelled) == shown {
			return append(labelled, "It differs at further paths.")
		} else if says != "" {
			labelled = append(labelled, "At "+twin.Text+": "+says)
		}
	}
	if len(texts) > 1 {
		return labelled
	}
	return slices.DeleteFunc(texts, func(says string) bool { return says == "" })
}

// yamlExample is a line that starts a key or an item, the lines like it or indented that follow, and the last of those
// that is indented.
var yamlExample = sync.OnceValue(func() *regexp.Regexp {
	const line = `(?:[ \t]+\S.*|- .*|[\w./"-]+:(?: .*)?)`
	return regexp.MustCompile(`(?m)^[ \t]*(?:- +)?[\w./"-]+:(?: .*)?\n(?:` + line + `\n)*[ \t]+(?:- |[\w./"-]+:).*(?:\n` + line + `)*$`)
})

// FenceExamples marks the YAML in a description as code, because Markdown would take its indentation away.
func FenceExamples(text string) string {
	if !strings.Contains(text, "\n ") || strings.Contains(text, "```") {
		return text
	}
	return yamlExample().ReplaceAllString(text, "```yaml\n$0\n```")
}
