package source

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// clusterCRD keeps what does not change from one cluster, or one reading, to the next.
type clusterCRD struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Metadata   struct {
		Name        string            `json:"name"`
		Labels      map[string]string `json:"labels,omitempty"`
		Annotations map[string]string `json:"annotations,omitempty"`
	} `json:"metadata"`
	Spec map[string]any `json:"spec"`
}

type clusterPage struct {
	Metadata struct {
		Continue string `json:"continue"`
	} `json:"metadata"`
	Items []clusterCRD `json:"items"`
	// Message explains a refusal.
	Message string `json:"message"`
}

// readCluster lists the CRDs of a kubeconfig context, one file for each.
func (r *Reader) readCluster(ctx context.Context, ref string) (*Input, error) {
	overrides := &clientcmd.ConfigOverrides{CurrentContext: strings.TrimPrefix(ref, config.ClusterPrefix)}
	settings, err := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(clientcmd.NewDefaultClientConfigLoadingRules(), overrides).ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		err = errors.New("no kubeconfig found; set KUBECONFIG")
	}
	if err != nil {
		return nil, problem(ref, err)
	}
	settings.UserAgent = "crd2sdk"
	client, err := rest.HTTPClientFor(settings)
	if err != nil {
		return nil, problem(ref, err)
	}
	server, _, err := rest.DefaultServerUrlFor(settings)
	if err != nil {
		return nil, problem(ref, err)
	}
	list := server.JoinPath("/apis/apiextensions.k8s.io/v1/customresourcedefinitions")

	in := &Input{Source: ref, Display: ref}
	for next, more := "", true; more; more = next != "" {
		var page clusterPage
		list.RawQuery = url.Values{"limit": {"100"}, "continue": {next}}.Encode()
		if err := r.remotely(ctx, address{url: server}, func(ctx context.Context) error { return page.get(ctx, client, list) }); err != nil {
			return nil, err
		}
		for _, item := range page.Items {
			data, err := item.manifest()
			if err != nil {
				return nil, problem(ref, err)
			}
			in.Files = append(in.Files, yamldoc.File{Name: ref + "/" + item.Metadata.Name, Data: data})
			in.names = append(in.names, item.Metadata.Name)
		}
		next = page.Metadata.Continue
	}
	return in, nil
}

func (p *clusterPage) get(ctx context.Context, client *http.Client, list *url.URL) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, list.String(), nil)
	if err != nil {
		return err
	}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	data, err := yamldoc.ReadAll(response.Body, response.ContentLength)
	if err != nil {
		return err
	}
	// Unlike the standard decoder, this one keeps large integers exact.
	if err = utiljson.Unmarshal(data, p); response.StatusCode != http.StatusOK {
		return fmt.Errorf("cannot list CRDs: %s", cmp.Or(p.Message, response.Status))
	}
	return err
}

func (c clusterCRD) manifest() ([]byte, error) {
	c.APIVersion, c.Kind = "apiextensions.k8s.io/v1", "CustomResourceDefinition"
	// These belong to this cluster's copy, and would be wrong in one that an SDK installs.
	for _, key := range []string{"kubectl.kubernetes.io/last-applied-configuration", "meta.helm.sh/release-name", "meta.helm.sh/release-namespace"} {
		delete(c.Metadata.Annotations, key)
	}
	delete(c.Metadata.Labels, "app.kubernetes.io/managed-by")
	unstructured.RemoveNestedField(c.Spec, "conversion", "webhook", "clientConfig", "caBundle")
	return json.MarshalIndent(c, "", " ")
}
