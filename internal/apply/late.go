package apply

import (
	"errors"
	"regexp"
	"strings"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/crd2sdk/crd2sdk/templates/go/notready"
)

// lateError is an answer that waiting can change.
type lateError struct {
	cause notready.Cause
	error
	// routine marks a wait that the run itself has caused, and that is worth a word only if it lasts.
	routine bool
}

// firstPause doubles until it is the gate's interval.
func (e *lateError) firstPause() time.Duration {
	if e.routine {
		// A new CRD is usually served within a few dozen milliseconds.
		return notready.Pace().Interval / 32
	}
	return notready.Pace().Interval
}

// What Kubernetes' own controllers bring a moment after the object that asks for it.
var (
	aggregatedAPI = notready.Cause{ID: "aggregated-api", Awaited: "its API service", Check: "Check the APIService with kubectl get apiservices, and the pods behind it."}
	account       = notready.Cause{ID: "service-account", Awaited: "its namespace's default service account", Check: "Check that kube-controller-manager is running."}
	quota         = notready.Cause{ID: "quota", Awaited: "its namespace's quota to be counted", Check: "Check the ResourceQuota's status, which kube-controller-manager writes."}

	missingAccount = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`is forbidden: error looking up service account [^ ]+/default: serviceaccount "default" not found$`)
	})
)

// classify makes an error a [lateError] if waiting can change it.
func classify(err error) error {
	if _, isLate := errors.AsType[*lateError](err); isLate {
		return err
	}
	message := err.Error()
	switch cause, late := notready.Classify(message); {
	case late:
		return &lateError{cause: cause, error: err}
	case strings.Contains(message, "denied the request"):
		// A webhook chooses its own status and words.
	case apierrors.IsServiceUnavailable(err):
		return &lateError{cause: aggregatedAPI, error: err}
	case apierrors.IsForbidden(err) && missingAccount().MatchString(message):
		return &lateError{cause: account, error: err, routine: true}
	case apierrors.IsForbidden(err) && strings.Contains(message, "is forbidden: status unknown for quota: "):
		return &lateError{cause: quota, error: err, routine: true}
	}
	return err
}

func missingCRD() notready.Cause {
	cause, _ := notready.Classify(`no matches for kind "`)
	return cause
}
