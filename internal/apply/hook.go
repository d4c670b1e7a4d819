package apply

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

const hookAnnotation = "helm.sh/hook"

// Helm's events. A hook of the first group is one that an install runs, whatever else it is for. Any other hook with
// an event of the second would act out of turn: a pre-delete Job uninstalls the operator that was just applied.
var (
	installEvents = []string{"pre-install", "post-install"}
	otherEvents   = []string{"pre-delete", "post-delete", "pre-rollback", "post-rollback", "test", "test-success", "test-failure"}
)

// LeftOut is a Helm hook of the input that is not applied.
type LeftOut struct {
	// Object is named as kubectl does: "job.batch/uninstall".
	Object string
	Events []string
	Pos    diag.Pos
}

func (l LeftOut) String() string {
	return fmt.Sprintf("%s: left out %s, which is a Helm hook for %s", l.Pos, l.Object, strings.Join(l.Events, " and "))
}

// outOfTurn returns the events of a hook that must not be applied, and nil for any other object.
func outOfTurn(root *yaml.Node) (events []string) {
	for event := range strings.SplitSeq(yamldoc.Text(root, "metadata", "annotations", hookAnnotation), ",") {
		switch event = strings.ToLower(strings.TrimSpace(event)); {
		case slices.Contains(installEvents, event):
			return nil
		case slices.Contains(otherEvents, event):
			events = append(events, event)
		}
	}
	return events
}
