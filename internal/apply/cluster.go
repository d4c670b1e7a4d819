package apply

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
)

// requestTimeout is a little over the API server's own, so that the server's explanation comes first.
const requestTimeout = 70 * time.Second

// cluster is the API server. It discovers only the group versions that the input uses, and keeps nothing on disk,
// where a list of kinds would be stale just when it matters.
type cluster struct {
	client *rest.RESTClient
	// listings maps a schema.GroupVersion to its *listing.
	listings sync.Map
}

type listing struct {
	sync.Mutex
	fetched   time.Time
	resources []metav1.APIResource
}

func connect(ctx context.Context, config *rest.Config) (*cluster, error) {
	config = dynamic.ConfigFor(config)
	config.ContentType, config.AcceptContentTypes = "application/json", "application/json"
	// The run bounds its own requests, and the server has the last word through flow control.
	config.QPS = -1
	// Warnings are read from each response, to be named and redacted.
	config.WarningHandler, config.WarningHandlerWithContext = nil, rest.NoWarnings{}
	if config.Timeout == 0 {
		config.Timeout = requestTimeout
	}
	client, err := rest.UnversionedRESTClientFor(config)
	if err != nil {
		return nil, err
	}
	c := &cluster{client: client}
	if _, err := c.resource(ctx, namespaceKind.WithVersion("v1")); err != nil {
		return nil, fmt.Errorf("cannot reach the cluster: %w", err)
	}
	return c, nil
}

// resource returns nil for a kind that the server does not serve now.
func (c *cluster) resource(ctx context.Context, kind schema.GroupVersionKind) (*metav1.APIResource, error) {
	asked := time.Now()
	entry, _ := c.listings.LoadOrStore(kind.GroupVersion(), &listing{})
	l := entry.(*listing)
	l.Lock()
	defer l.Unlock()
	// Callers that queued behind one fetch share the next.
	if found := l.find(kind.Kind); found != nil || l.fetched.After(asked) {
		return found, nil
	}
	started := time.Now()
	var list metav1.APIResourceList
	if err := c.get(ctx, apiPath(kind.GroupVersion()), &list); err != nil && !apierrors.IsNotFound(err) {
		return nil, err
	}
	l.fetched, l.resources = started, list.APIResources
	return l.find(kind.Kind), nil
}

func (l *listing) find(kind string) *metav1.APIResource {
	i := slices.IndexFunc(l.resources, func(r metav1.APIResource) bool { return r.Kind == kind && !strings.Contains(r.Name, "/") })
	if i < 0 {
		return nil
	}
	return &l.resources[i]
}

// servedAs lists the apiVersions under which the server has a kind, in its group.
func (c *cluster) servedAs(ctx context.Context, kind schema.GroupKind) (served []string, err error) {
	var group metav1.APIGroup
	if kind.Group == "" {
		group.Versions = []metav1.GroupVersionForDiscovery{{GroupVersion: "v1", Version: "v1"}}
	} else if err := c.get(ctx, path.Join("/apis", kind.Group), &group); err != nil && !apierrors.IsNotFound(err) {
		return nil, err
	}
	for _, version := range group.Versions {
		found, problem := c.resource(ctx, kind.WithVersion(version.Version))
		if err = cmp.Or(err, problem); found != nil {
			served = append(served, version.GroupVersion)
		}
	}
	return served, err
}

func (c *cluster) get(ctx context.Context, path string, into any) error {
	return decode(c.client.Get().AbsPath(path).Do(ctx), into)
}

func decode(result rest.Result, into any) error {
	if err := result.Error(); err != nil {
		return err
	}
	body, _ := result.Raw()
	return json.Unmarshal(body, into)
}

func apiPath(version schema.GroupVersion) string {
	if version.Group == "" {
		return path.Join("/api", version.Version)
	}
	return path.Join("/apis", version.Group, version.Version)
}

func objectPath(object *Object, resource *metav1.APIResource, namespace string) string {
	base := apiPath(object.GroupVersion())
	if resource.Namespaced {
		base = path.Join(base, "namespaces", namespace)
	}
	return path.Join(base, resource.Name, object.Name)
}
