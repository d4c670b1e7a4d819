package apply

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"sync/atomic"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/crd2sdk/crd2sdk/gen/diag"
)

// task is an object on its way into the cluster.
type task struct {
	*Object
	// namespace is where it goes, should its kind have namespaces.
	namespace string
	// crd and home are the tasks that define its kind and its namespace, if the input has them.
	crd, home *task
	// service is the task of the APIService for its group and version, if the input has that.
	service *task
	// late is why the last attempt has to be repeated.
	late *lateError
	// outcome is nil until the task has ended.
	outcome atomic.Pointer[outcome]
}

type outcome struct {
	at      time.Time
	failure string
	// created and generation are the server's word on an accepted object.
	created    bool
	generation int64
}

// ended returns nil for a task that is still under way, and for no task.
func (t *task) ended() *outcome {
	if t == nil {
		return nil
	}
	return t.outcome.Load()
}

func (t *task) wasCreated() bool { return t.ended() != nil && t.ended().created }

// plan settles each object's namespace and what it needs from the others.
func (r *run) plan(ctx context.Context, objects []*Object, diags *diag.List) []*task {
	type identity struct {
		kind            schema.GroupKind
		namespace, name string
	}
	namespaced := r.scopes(ctx, objects)
	tasks := make([]*task, len(objects))
	latest := map[identity]*task{}
	superseded := map[*task]bool{}
	for i, object := range objects {
		t := &task{Object: object, namespace: cmp.Or(object.Namespace, r.Namespace, metav1.NamespaceDefault)}
		id := identity{kind: t.GroupKind(), name: t.Name}
		if namespaced[t.GroupVersionKind] {
			id.namespace = t.namespace
			if r.EnforceNamespace && t.namespace != r.Namespace {
				diags.Errorf(t.Pos, "%s is in namespace %q, but --namespace says %q", t, t.namespace, r.Namespace)
			}
		}
		// kubectl would write both in turn, and the second would replace the first.
		if earlier := latest[id]; earlier != nil && t.Name != "" {
			superseded[earlier] = true
			if !bytes.Equal(earlier.body, t.body) {
				diags.Warnf(t.Pos, "%s is also at %s, with other content; this later one counts", t, earlier.Pos)
			}
		}
		tasks[i], latest[id] = t, t
	}
	tasks = slices.DeleteFunc(tasks, func(t *task) bool { return superseded[t] })

	crds := map[schema.GroupKind]*task{}
	for _, t := range tasks {
		if t.defines != nil {
			crds[t.defines.kind] = t
		}
	}
	for _, t := range tasks {
		t.crd, t.home = crds[t.GroupKind()], latest[identity{kind: namespaceKind, name: t.namespace}]
		t.service = latest[identity{kind: apiServiceKind, name: t.Version + "." + t.Group}]
	}
	return tasks
}

// scopes says which kinds have namespaces. A kind that nothing defines yet is taken to.
func (r *run) scopes(ctx context.Context, objects []*Object) map[schema.GroupVersionKind]bool {
	defined := map[schema.GroupKind]bool{}
	for _, object := range objects {
		if object.defines != nil {
			defined[object.defines.kind] = object.defines.namespaced
		}
	}
	scopes := map[schema.GroupVersionKind]bool{}
	for _, object := range objects {
		if _, seen := scopes[object.GroupVersionKind]; seen {
			continue
		}
		namespaced, known := defined[object.GroupKind()]
		if !known {
			// An error here will be met again, and reported, by the object's own attempt.
			resource, _ := r.cluster.resource(ctx, object.GroupVersionKind)
			namespaced = resource == nil || resource.Namespaced
		}
		scopes[object.GroupVersionKind] = namespaced
	}
	return scopes
}
