package gate

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// WaitForAnnotation makes the Kubernetes provider wait for conditions after a write.
const WaitForAnnotation = "pulumi.com/waitFor"

// Settings are the readiness options of one resource. It is an alias of a plain struct, so that the options of
// one generated SDK work on the resources of another.
type Settings = struct {
	// Deadline is nil for a resource that has none of its own.
	Deadline *time.Duration
	// Conditions must hold before the resource counts as created, each as "Type" or "Type=Status", or from [Field].
	Conditions []string
	// BeforeInstall leaves out the edge.
	BeforeInstall bool
}

// Field returns the entry of Settings.Conditions that waits for a field to have a value or, if that is empty, any.
func Field(path, value string) string {
	entry := fieldPrefix + "{." + strings.TrimPrefix(path, ".") + "}"
	if value != "" {
		entry += "=" + value
	}
	return entry
}

const fieldPrefix = "jsonpath="

// WaitForValue returns the value of [WaitForAnnotation] for Settings.Conditions.
func WaitForValue(conditions []string) string {
	waits := slices.Clone(conditions)
	for i, condition := range conditions {
		if !strings.HasPrefix(condition, fieldPrefix) {
			waits[i] = "condition=" + condition
		}
	}
	list, _ := json.Marshal(waits) // strings always marshal
	return string(list)
}

// setting is an option of ours, in the form of an empty list of dependencies. A library cannot define options of
// its own, and a list of dependencies can be read back even from inside a Composite.
type setting struct {
	pulumi.ResourceArray
	change func(*Settings)
}

func (s setting) ChangeReadiness(settings *Settings) { s.change(settings) }

// Option returns a resource option that changes the resource's Settings.
func Option(change func(*Settings)) pulumi.ResourceOption {
	return pulumi.DependsOnInputs(setting{pulumi.ResourceArray{}, change})
}

func settingsOf(options *pulumi.ResourceOptions) (settings Settings) {
	for _, input := range options.DependsOnInputs {
		if s, ok := input.(interface{ ChangeReadiness(*Settings) }); ok {
			s.ChangeReadiness(&settings)
		}
	}
	return settings
}
