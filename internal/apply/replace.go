package apply

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/crd2sdk/crd2sdk/templates/go/notready"
)

// runsOnce has the kinds that cannot be changed, and that Helm deletes before it runs a hook again.
var runsOnce = []schema.GroupKind{{Group: "batch", Kind: "Job"}, {Kind: "Pod"}}

var earlierRun = notready.Cause{ID: "hook", Awaited: "its earlier run to end", Check: "Check why that run has not ended, or delete it."}

// onlyImmutable reports whether the server has nothing against an object but that it differs from the live one.
func onlyImmutable(err error) bool {
	status, ok := errors.AsType[*apierrors.StatusError](err)
	if !ok || !apierrors.IsInvalid(err) || status.ErrStatus.Details == nil || len(status.ErrStatus.Details.Causes) == 0 {
		return false
	}
	return !slices.ContainsFunc(status.ErrStatus.Details.Causes, func(cause metav1.StatusCause) bool {
		return !strings.HasSuffix(cause.Message, "field is immutable") && !strings.Contains(cause.Message, "pod updates may not ")
	})
}

// liveHook is what says whether a Job or a Pod has ended.
type liveHook struct {
	Metadata metav1.ObjectMeta
	Status   struct {
		Phase      string
		Conditions []struct{ Type, Status string }
	}
}

func (h *liveHook) hasEnded() bool {
	for _, condition := range h.Status.Conditions {
		if condition.Status == "True" && (condition.Type == "Complete" || condition.Type == "Failed") {
			return true
		}
	}
	return h.Status.Phase == "Succeeded" || h.Status.Phase == "Failed"
}

// replaceHook deletes the ended run of a hook, which has made the server refuse w, and writes the new one.
func (r *run) replaceHook(ctx context.Context, w write, refusal error) (result *written, note string, err error) {
	var live liveHook
	switch err := r.cluster.get(ctx, w.path, &live); {
	case apierrors.IsNotFound(err):
		return nil, "", &lateError{cause: earlierRun, error: errors.New("the earlier run has just been deleted"), routine: true}
	case err != nil:
		return nil, "", err
	case live.Metadata.Annotations[hookAnnotation] == "":
		return nil, "", fmt.Errorf("%w\nThe one in the cluster is no Helm hook, so it is not replaced", refusal)
	case r.DryRun && !r.waiting && !live.hasEnded():
		return &written{}, ": would be replaced once its earlier run has ended", nil
	case !live.hasEnded():
		return nil, "", &lateError{cause: earlierRun, error: errors.New("the hook has changed, and its earlier run has not ended")}
	case r.DryRun:
		return &written{}, ": would replace the earlier run", nil
	}
	// The precondition spares a run that someone else has started since.
	options, _ := json.Marshal(metav1.DeleteOptions{ // Options always marshal.
		Preconditions: &metav1.Preconditions{UID: &live.Metadata.UID}, PropagationPolicy: new(metav1.DeletePropagationBackground),
	})
	err = r.cluster.client.Delete().AbsPath(w.path).Body(options).Do(ctx).Error()
	if err != nil && !apierrors.IsNotFound(err) && !apierrors.IsConflict(err) {
		return nil, "", fmt.Errorf("cannot delete the earlier run of this hook: %w", err)
	}
	if result, err = r.cluster.apply(ctx, w); onlyImmutable(err) {
		err = &lateError{cause: earlierRun, error: errors.New("the earlier run is still being deleted"), routine: true}
	}
	return result, ": replaced the earlier run", err
}
