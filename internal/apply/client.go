package apply

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
)

// Client reads and writes single objects, as JSON. Each call is one attempt, for [Patience] to repeat.
type Client struct{ cluster *cluster }

// Connect fails if the cluster cannot be reached.
func Connect(ctx context.Context, config *rest.Config) (*Client, error) {
	c, err := connect(ctx, config)
	return &Client{c}, err
}

// Ref names an object. An empty Namespace is "default", should the kind have namespaces.
type Ref struct{ APIVersion, Kind, Namespace, Name string }

func (r Ref) String() string { return fmt.Sprintf("%s %q", r.Kind, r.Name) }

func (r Ref) kind() schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(r.APIVersion, r.Kind)
}

// Identity is the same for all that name one object, in whatever version.
func (r Ref) Identity() string {
	return r.kind().GroupKind().String() + " " + r.namespace() + "/" + r.Name
}

// IsBuiltIn reports whether the kind is one of Kubernetes' own.
func (r Ref) IsBuiltIn() bool { return isBuiltIn(r.kind().Group) }

func (r Ref) namespace() string { return cmp.Or(r.Namespace, metav1.NamespaceDefault) }

// pathOf returns "" for a kind that is not served in that version.
func (c *Client) pathOf(ctx context.Context, r Ref) (string, error) {
	kind := r.kind()
	if kind.Version == "" || slices.ContainsFunc([]string{kind.Group, kind.Version, r.Namespace, r.Name}, func(part string) bool { return !isSegment(part) }) {
		return "", fmt.Errorf("%s has an apiVersion, a namespace or a name that no object can have", r)
	}
	resource, err := c.cluster.resource(ctx, kind)
	if err != nil || resource == nil {
		return "", err
	}
	return objectPath(&Object{GroupVersionKind: kind, Name: r.Name}, resource, r.namespace()), nil
}

// anyPathOf takes another version if that of r is not served, since the object is still there.
func (c *Client) anyPathOf(ctx context.Context, r Ref) (string, error) {
	found, err := c.pathOf(ctx, r)
	if err != nil || found != "" {
		return found, err
	}
	served, err := c.cluster.servedAs(ctx, r.kind().GroupKind())
	if len(served) == 0 {
		return "", err
	}
	r.APIVersion = served[0]
	return c.pathOf(ctx, r)
}

// Get returns nil if there is no such object. It may answer in another version than that of r.
func (c *Client) Get(ctx context.Context, r Ref) (object json.RawMessage, err error) {
	at, err := c.anyPathOf(ctx, r)
	if at != "" {
		err = c.cluster.get(ctx, at, &object)
	}
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	return object, err
}

// Secrets returns the metadata of a namespace's Secrets that have some labels.
func (c *Client) Secrets(ctx context.Context, namespace, selector string) ([]metav1.PartialObjectMetadata, error) {
	var list metav1.PartialObjectMetadataList
	err := decode(c.cluster.client.Get().AbsPath("/api/v1").Namespace(namespace).Resource("secrets").Param("labelSelector", selector).
		SetHeader("Accept", "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json").Do(ctx), &list)
	return list.Items, err
}

// Write is a server-side apply.
type Write struct {
	Ref
	Body          []byte
	Manager       string
	Force, DryRun bool
	// CheckedAt, if set, is when the body was found to fit a CRD that may be new. The server gets a moment to catch up.
	CheckedAt time.Time
}

// ErrConflict marks the refusal of fields that another manager owns.
var ErrConflict = errors.New("someone else has set these fields")

// Apply returns the object as it was stored, and the server's warnings.
func (c *Client) Apply(ctx context.Context, w Write) (stored []byte, warnings []string, err error) {
	at, err := c.pathOf(ctx, w.Ref)
	if err != nil {
		return nil, nil, err
	} else if at == "" {
		return nil, nil, c.unserved(ctx, w.Ref)
	}
	result, err := c.cluster.apply(ctx, write{path: at, body: w.Body, manager: w.Manager, force: w.Force, dryRun: w.DryRun, whole: true})
	switch {
	case err == nil:
		return result.body, result.warnings, nil
	case w.DryRun && isMissingNamespace(err) && w.namespace() != metav1.NamespaceDefault:
		// The server looks for the namespace before it asks any webhook.
		w.Namespace = ""
		return c.Apply(ctx, w)
	case emptiedByServer(err, w.Body) != "":
		err = explainEmptied(err, w.Body)
	case len(fieldConflicts(err)) > 0:
		err = errors.Join(ErrConflict, err)
	case time.Since(w.CheckedAt) < schemaLag && isSchemaError(err):
		err = &lateError{cause: missingCRD(), error: err, routine: true}
	}
	return nil, nil, err
}

func (c *Client) unserved(ctx context.Context, r Ref) error {
	err := fmt.Errorf("the cluster does not serve kind %s in %s", r.Kind, r.APIVersion)
	if served, _ := c.cluster.servedAs(ctx, r.kind().GroupKind()); len(served) > 0 {
		err = fmt.Errorf("%w, but in %s", err, strings.Join(served, ", "))
	}
	if r.IsBuiltIn() {
		return err
	}
	return &lateError{cause: missingCRD(), error: err, routine: true}
}

var finalizers = Late("its finalizers", "Check that the operator runs, and which finalizers the object still has.", errors.New("the object is still being deleted"))

// Delete succeeds once the object is gone. Given a UID, it leaves any other object of that name alone.
func (c *Client) Delete(ctx context.Context, r Ref, uid string) error {
	at, err := c.anyPathOf(ctx, r)
	if at == "" {
		return err
	}
	var left metav1.PartialObjectMetadata
	isAnother := func() bool { return uid != "" && string(left.UID) != uid }
	if err = c.cluster.get(ctx, at, &left); err == nil && left.DeletionTimestamp == nil && !isAnother() {
		options, _ := json.Marshal(metav1.DeleteOptions{PropagationPolicy: new(metav1.DeletePropagationBackground), Preconditions: &metav1.Preconditions{UID: &left.UID}})
		if err = c.cluster.client.Delete().AbsPath(at).SetHeader("Content-Type", "application/json").Body(options).Do(ctx).Error(); err == nil {
			err = c.cluster.get(ctx, at, &left)
		}
	}
	if err == nil && isAnother() || apierrors.IsNotFound(err) && !strings.Contains(err.Error(), "denied the request") {
		return nil
	}
	return cmp.Or(err, finalizers)
}
