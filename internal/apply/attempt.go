package apply

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/crd2sdk/crd2sdk/templates/go/notready"
)

// schemaLag is how long the server may go on checking objects against a CRD's previous schema.
const schemaLag = 3 * time.Second

// step makes one attempt, and reports whether the task has ended.
func (r *run) step(ctx context.Context, t *task) (ended bool) {
	result, note, err := r.attempt(ctx, t)
	late, isLate := errors.AsType[*lateError](err)
	switch {
	case ctx.Err() != nil:
	case isLate:
		t.late = late
		r.report.waiting(t, time.Since(r.started), r.Timeout)
		return false
	case err != nil:
		r.report.failed(t, fmt.Sprintf("%s: %v", t, err))
	default:
		r.report.accepted(t, result, r.verb()+note)
	}
	return true
}

func (r *run) retry(ctx context.Context, t *task, began time.Time) {
	interval := notready.Pace().Interval
	for pause := t.late.firstPause(); time.Now().Before(r.deadline); pause = min(2*pause, interval) {
		sleepUntil(ctx, began.Add(min(pause, r.deadline.Sub(began))))
		r.retries <- struct{}{}
		began = time.Now()
		// Behind a webhook that hangs, the queue for a last attempt could far outlast the deadline.
		inTime := began.Before(r.deadline.Add(interval))
		ended := inTime && r.step(ctx, t)
		<-r.retries
		if ended {
			return
		}
	}
	r.report.failed(t, t.late.cause.GaveUp(t.String(), time.Since(r.started), t.late.Error()))
}

func (r *run) verb() string {
	switch {
	case r.waiting:
		return "would be accepted"
	case r.DryRun:
		return "serverside-applied (server dry run)"
	}
	return "serverside-applied"
}

// attempt returns a note on anything that a dry run had to do differently.
func (r *run) attempt(ctx context.Context, t *task) (result *written, note string, err error) {
	// Read before the request, so that the answer is judged by what was known when it was given.
	began, crd, home := time.Now(), t.crd.ended(), t.home.ended()

	if err := t.Unnamed(); err != nil {
		return nil, "", err
	}
	resource, err := r.cluster.resource(ctx, t.GroupVersionKind)
	if apierrors.IsServiceUnavailable(err) && !isBuiltIn(t.Group) {
		return nil, "", &lateError{cause: aggregatedAPI, error: err}
	} else if err != nil {
		return nil, "", classify(err)
	}
	if resource == nil && t.service != nil && r.DryRun && !r.waiting {
		return &written{}, ": not checked, since its API service is not installed yet", nil
	}
	if resource == nil {
		if err := r.unserved(ctx, t, crd); err != nil {
			return nil, "", err
		}
		return &written{}, ": not checked, since its CRD is not installed yet", nil
	}

	w := write{path: objectPath(t.Object, resource, t.namespace), body: t.body, manager: r.FieldManager, force: r.ForceConflicts, dryRun: r.DryRun, create: t.Name == ""}
	result, err = r.cluster.apply(ctx, w)
	if isMissingNamespace(err) && r.DryRun && home != nil && home.failure == "" {
		// The server looks for the namespace before it asks any webhook, and a dry run has not made it.
		w.path, w.force = objectPath(t.Object, resource, metav1.NamespaceDefault), true
		note = fmt.Sprintf(": checked in namespace default, since %s does not exist yet", t.namespace)
		result, err = r.cluster.apply(ctx, w)
	}
	if t.isHook && slices.Contains(runsOnce, t.GroupKind()) && onlyImmutable(err) {
		if result, note, err = r.replaceHook(ctx, w, err); err != nil {
			return nil, "", classify(err)
		}
	}
	switch {
	case err == nil:
		return result, note, nil
	case isMissingNamespace(err):
		return nil, "", r.homeless(t, home, err)
	case emptiedByServer(err, t.body) != "":
		return nil, "", explainEmptied(err, t.body)
	case !r.DryRun && crd != nil && crd.generation > 1 && began.Sub(crd.at) < schemaLag && isSchemaError(err):
		return nil, "", &lateError{cause: missingCRD(), error: err, routine: true}
	case len(fieldConflicts(err)) > 0:
		return nil, "", fmt.Errorf("%w\nPass --force-conflicts to take these fields over, or leave them out of the manifest", err)
	case note != "":
		err = fmt.Errorf("%w%s", err, note)
	}
	return nil, "", classify(err)
}

func isSchemaError(err error) bool {
	return apierrors.IsInvalid(err) && strings.Contains(err.Error(), " is invalid: ") ||
		strings.Contains(err.Error(), "failed to create typed patch object")
}

// unserved explains a kind that the server does not serve. It returns nil if that is only because this is a dry run.
func (r *run) unserved(ctx context.Context, t *task, crd *outcome) error {
	apiVersion := t.GroupVersion().String()
	switch {
	case t.crd == nil && t.service.ended() != nil && t.service.ended().failure != "":
		return fmt.Errorf("the server does not know kind %s, because its APIService, at %s, was refused", t.Kind, t.service.Pos)
	case t.crd == nil && t.service != nil:
		return &lateError{cause: aggregatedAPI, routine: true, error: fmt.Errorf("the API service of %s does not serve kind %s yet", apiVersion, t.Kind)}
	case t.crd == nil:
		return r.undefined(ctx, t)
	case !slices.Contains(t.crd.defines.versions, t.Version):
		return fmt.Errorf("its CRD, at %s, does not serve %s; it serves: %s", t.crd.Pos, apiVersion, strings.Join(t.crd.defines.versions, ", "))
	case crd != nil && crd.failure != "":
		return fmt.Errorf("the server does not know kind %s, because its CRD, at %s, was refused", t.Kind, t.crd.Pos)
	case r.DryRun && !r.waiting:
		return nil
	}
	return &lateError{cause: missingCRD(), routine: !r.waiting, error: fmt.Errorf("the server does not serve kind %s in %s yet", t.Kind, apiVersion)}
}

// undefined explains a kind that the input has no CRD for.
func (r *run) undefined(ctx context.Context, t *task) error {
	apiVersion := t.GroupVersion().String()
	served, _ := r.cluster.servedAs(ctx, t.GroupKind()) // It only improves the message.
	if t.GroupKind() == crdKind && t.Version == "v1beta1" {
		return fmt.Errorf("the server no longer serves %s, which Kubernetes removed in 1.22; "+
			"use a release of this CRD for apiextensions.k8s.io/v1", apiVersion)
	}
	err := fmt.Errorf("nothing in the input or the cluster defines kind %s in %s", t.Kind, apiVersion)
	if len(served) > 0 {
		err = fmt.Errorf("%w; the cluster has it in %s", err, strings.Join(served, ", "))
	}
	// No operator can add to a group of Kubernetes' own. Any other kind may yet be registered by one that is starting.
	if isBuiltIn(t.Group) {
		return err
	}
	return &lateError{cause: missingCRD(), error: err}
}

func isBuiltIn(group string) bool {
	return scheme.Scheme.IsGroupRegistered(group) || group == crdKind.Group || group == apiServiceKind.Group
}

// homeless explains a namespace that does not exist.
func (r *run) homeless(t *task, home *outcome, err error) error {
	switch {
	case home != nil && home.failure != "":
		return fmt.Errorf("its namespace, at %s, was refused", t.home.Pos)
	case t.home == nil && !r.waiting:
		return fmt.Errorf("nothing in the input or the cluster defines namespace %q", t.namespace)
	}
	cause := notready.Cause{ID: "namespace", Awaited: "its namespace", Check: "Check what is meant to create the namespace."}
	return &lateError{cause: cause, error: err}
}
