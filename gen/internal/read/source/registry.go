package source

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"

	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
	"helm.sh/helm/v4/pkg/helmpath"
	"oras.land/oras-go/v2/content"
	"oras.land/oras-go/v2/errdef"
	"oras.land/oras-go/v2/registry/remote"
	"oras.land/oras-go/v2/registry/remote/auth"
	"oras.land/oras-go/v2/registry/remote/credentials"
	"oras.land/oras-go/v2/registry/remote/errcode"
	"oras.land/oras-go/v2/registry/remote/retry"

	"github.com/crd2sdk/crd2sdk/internal/yamldoc"
)

// registry is a chart in an OCI registry. It uses ORAS as Helm does, and not Helm's client, which takes no
// deadline and does not list tags that start with "v".
type registry struct {
	reader *Reader
	at     address
	remote *remote.Repository
}

func newRegistry(r *Reader, at address) (*registry, error) {
	repository, err := remote.NewRepository(at.url.Host + strings.ReplaceAll(strings.TrimSuffix(at.url.Path, "/"), "+", "_"))
	if err != nil {
		return nil, problem(at.String(), err)
	}
	client := &auth.Client{Client: retry.DefaultClient, Cache: auth.NewCache(), Credential: helmCredential}
	client.SetUserAgent("crd2sdk")
	if user := at.url.User; user != nil {
		password, _ := user.Password()
		client.Credential = auth.StaticCredential(at.url.Host, auth.Credential{Username: user.Username(), Password: password})
	}
	repository.Client = client
	return &registry{reader: r, at: at, remote: repository}, nil
}

// helmCredential returns what `helm registry login` saved for a host or, as Helm does, what Docker saved.
func helmCredential(ctx context.Context, host string) (auth.Credential, error) {
	options := credentials.StoreOptions{DetectDefaultNativeStore: true}
	helm, err := credentials.NewStore(cmp.Or(os.Getenv("HELM_REGISTRY_CONFIG"), helmpath.ConfigPath("registry/config.json")), options)
	if err != nil {
		return auth.EmptyCredential, err
	}
	var fallbacks []credentials.Store
	if docker, err := credentials.NewStoreFromDocker(options); err == nil {
		fallbacks = append(fallbacks, docker)
	}
	return credentials.Credential(credentials.NewStoreWithFallbacks(helm, fallbacks...))(ctx, host)
}

// name returns the chart's address with no tag or digest.
func (g *registry) name() string {
	return "oci://" + g.remote.Reference.Registry + "/" + g.remote.Reference.Repository
}

// fixed returns the tag or digest in the chart's address, if any.
func (g *registry) fixed() string { return strings.ReplaceAll(g.remote.Reference.Reference, "_", "+") }

func (g *registry) do(ctx context.Context, requests func(context.Context) error) error {
	return g.reader.remotely(ctx, g.at, func(ctx context.Context) error {
		err := requests(ctx)
		host := g.at.url.Hostname()
		if errors.Is(err, http.ErrSchemeMismatch) && (host == "localhost" || net.ParseIP(host).IsLoopback()) {
			// As with Docker, a registry on this machine needs no TLS.
			g.remote.PlainHTTP = true
			err = requests(ctx)
		}
		response, _ := errors.AsType[*errcode.ErrorResponse](err)
		denied := response != nil && (response.StatusCode == http.StatusUnauthorized || response.StatusCode == http.StatusForbidden)
		if denied || errors.Is(err, auth.ErrBasicCredentialNotFound) {
			return fmt.Errorf("the registry denied access; check the address, or run `helm registry login %s`", g.at.url.Host)
		}
		return err
	})
}

func (g *registry) versions(ctx context.Context) (versions []string, err error) {
	err = g.do(ctx, func(ctx context.Context) error {
		return g.remote.Tags(ctx, "", func(tags []string) error {
			for _, tag := range tags {
				// A tag cannot hold "+", so Helm writes "_".
				versions = append(versions, strings.ReplaceAll(tag, "_", "+"))
			}
			return nil
		})
	})
	return versions, err
}

// tagged returns the tag of an exact version, with or without a "v", or "". It needs no right to list tags.
func (g *registry) tagged(ctx context.Context, version string) (found string, err error) {
	other, hasV := strings.CutPrefix(version, "v")
	if !hasV {
		other = "v" + version
	}
	err = g.do(ctx, func(ctx context.Context) error {
		for _, tag := range []string{version, other} {
			if _, err := g.remote.Resolve(ctx, strings.ReplaceAll(tag, "+", "_")); err == nil {
				found = tag
				return nil
			} else if !errors.Is(err, errdef.ErrNotFound) {
				return err
			}
		}
		return nil
	})
	return found, err
}

func (g *registry) archive(ctx context.Context, version string) (data []byte, err error) {
	err = g.do(ctx, func(ctx context.Context) error {
		described, body, err := g.remote.FetchReference(ctx, strings.ReplaceAll(version, "+", "_"))
		if errors.Is(err, errdef.ErrNotFound) {
			return fmt.Errorf("the registry has no version %s of this chart", version)
		} else if err != nil {
			return err
		}
		defer func() { _ = body.Close() }()
		if described.Size > yamldoc.MaxBytes {
			return yamldoc.ErrTooLarge
		}
		text, err := content.ReadAll(body, described)
		if err != nil {
			return err
		}
		var manifest ocispec.Manifest
		if err := json.Unmarshal(text, &manifest); err != nil {
			return fmt.Errorf("invalid manifest: %w", err)
		}
		found := slices.IndexFunc(manifest.Layers, func(layer ocispec.Descriptor) bool {
			return layer.MediaType == "application/vnd.cncf.helm.chart.content.v1.tar+gzip" || layer.MediaType == "application/tar+gzip"
		})
		if found < 0 {
			return fmt.Errorf("%s is not a Helm chart; is it a container image?", version)
		}
		layer := manifest.Layers[found]
		if layer.Size > yamldoc.MaxBytes {
			return yamldoc.ErrTooLarge
		}
		var cached bool
		if data, cached = g.reader.cached(layer.Digest.String()); cached {
			return nil
		}
		if data, err = content.FetchAll(ctx, g.remote, layer); err == nil {
			g.reader.store(data)
		}
		return err
	})
	return data, err
}
