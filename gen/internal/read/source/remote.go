package source

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/config"
	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/internal/urltext"
)

// remoteChart is where a remote chart is, before a version is chosen.
type remoteChart struct {
	origin
	// display names the chart in messages, and source in the lock.
	display, source string
	// repo and ref are what Helm installs from.
	repo, ref string
	// fixed is the tag or digest in a registry address.
	fixed string
}

func (r *Reader) locate() (*remoteChart, error) {
	c := r.Config.Chart
	at, err := parseAddress(cmp.Or(c.Repo, c.Ref))
	if err != nil {
		return nil, err
	}
	switch {
	case at.url.Scheme == "oci":
		if c.Repo != "" {
			at.url = at.url.JoinPath("/", c.Ref)
		}
		registry, err := newRegistry(r, at)
		if err != nil {
			return nil, err
		}
		return &remoteChart{origin: registry, display: registry.name(), source: registry.name(), ref: registry.name(), fixed: registry.fixed()}, nil
	case c.Repo != "":
		repo := at.String()
		name := strings.TrimSuffix(repo, "/") + "/" + c.Ref
		return &remoteChart{origin: &repository{reader: r, at: at, name: c.Ref}, display: name, source: at.locked(name), repo: repo, ref: c.Ref}, nil
	}
	from := &remoteChart{origin: archiveURL{r, at}, display: at.String(), source: at.locked(at.String())}
	// Without part of its query, the address may lead elsewhere or nowhere: the SDK then embeds the chart.
	if at.hidden == "" {
		from.ref = at.String()
	}
	return from, nil
}

func (r *Reader) fetchChart(ctx context.Context) (*Chart, error) {
	from, err := r.locate()
	if err != nil {
		return nil, err
	}
	version, err := r.choose(ctx, from)
	if err != nil {
		return nil, err
	}
	name := strings.TrimSpace(from.display + " " + version)
	pinned := r.Lock.ChartDigest(from.source, version)
	data, cached := r.cached(pinned)
	if !cached {
		if data, err = from.archive(ctx, version); err != nil {
			return nil, err
		}
	}
	loaded, err := loadArchive(from.display, data)
	if err != nil {
		return nil, err
	}
	chart := &Chart{Chart: loaded, Display: from.display, Repo: from.repo, Ref: from.ref}
	chart.Locked.Source, chart.Locked.Version, chart.Locked.Digest = from.source, version, digest(data)
	if err := r.Lock.Verify(name, pinned, chart.Locked.Digest); err != nil {
		return nil, err
	}
	switch {
	case version == "":
		chart.Locked.Version = loaded.Metadata.Version
		return chart, r.checkVersion(chart)
	case strings.HasPrefix(version, "sha256:"):
		chart.Ref += "@" + version
	case IsExact(version):
		// Helm asks for the tag or the index's entry, whatever Chart.yaml says.
		loaded.Metadata.Version = version
	}
	return chart, nil
}

// choose returns the version to fetch: the lock's, while the configuration allows it. It is empty for one archive.
func (r *Reader) choose(ctx context.Context, from *remoteChart) (string, error) {
	want := r.Config.Chart.Version
	locked := r.Lock.ChartVersion(from.source)
	if _, single := from.origin.(archiveURL); single {
		return "", nil
	}
	switch {
	case from.fixed != "" && want != "" && !SameVersion(want, from.fixed):
		return "", diag.Diagnostic{Pos: r.Config.Pos("chart.version"), Message: fmt.Sprintf("%s is %s, but the address in %s ends in %s; keep one",
			r.Config.Key("chart.version"), want, r.Config.Key("chart.ref"), from.fixed)}
	case from.fixed != "":
		return from.fixed, nil
	case locked != "" && r.accepts(want, locked):
		return locked, nil
	}
	return r.find(ctx, from, want)
}

// installAddress returns how Helm names a chart in a repository or registry.
func installAddress(repo, name string) (repoURL, ref string) {
	if repo = urltext.Public(repo); config.IsOCI(repo) {
		return "", strings.TrimSuffix(repo, "/") + "/" + name
	}
	return repo, name
}
