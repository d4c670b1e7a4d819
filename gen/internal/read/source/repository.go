package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/crd2sdk/crd2sdk/gen/diag"
)

// origin is a place that serves the archives of one chart.
type origin interface {
	// versions lists what is published, in any order.
	versions(ctx context.Context) ([]string, error)
	// archive fetches a version, and keeps it in the cache.
	archive(ctx context.Context, version string) ([]byte, error)
}

// repository is a chart in an HTTP chart repository.
type repository struct {
	reader  *Reader
	at      address
	name    string
	entries []indexEntry
}

type indexEntry struct {
	Version string   `yaml:"version"`
	Digest  string   `yaml:"digest"`
	URLs    []string `yaml:"urls"`
	Removed bool     `yaml:"removed"`
}

func (p *repository) versions(ctx context.Context) ([]string, error) {
	if err := p.loadIndex(ctx); err != nil {
		return nil, err
	}
	var versions []string
	for _, entry := range p.entries {
		versions = append(versions, entry.Version)
	}
	return versions, nil
}

func (p *repository) loadIndex(ctx context.Context) error {
	if p.entries != nil {
		return nil
	}
	at, err := p.at.child("index.yaml")
	if err != nil {
		return err
	}
	data, err := p.reader.download(ctx, at)
	if err != nil {
		return err
	}
	var index struct {
		Entries map[string][]indexEntry `yaml:"entries"`
	}
	switch err := yaml.Unmarshal(data, &index); {
	case index.Entries == nil && isHTML(data):
		return problem(at.String(), errors.New("this is an HTML page, not a chart repository's index"))
	case err != nil:
		return problem(at.String(), fmt.Errorf("not a chart repository's index: %w", err))
	case index.Entries == nil:
		return problem(at.String(), errors.New(`not a chart repository's index: it has no "entries"`))
	}
	entries := slices.DeleteFunc(index.Entries[p.name], func(e indexEntry) bool { return e.Removed || len(e.URLs) == 0 })
	if len(entries) == 0 {
		delete(index.Entries, p.name)
		names := slices.Sorted(maps.Keys(index.Entries))
		advice := cmp.Or(diag.Suggest(p.name, names), "; it has "+some(names))
		return problem(p.at.String(), fmt.Errorf("the repository has no chart %q%s", p.name, advice))
	}
	p.entries = entries
	return nil
}

func (p *repository) archive(ctx context.Context, version string) ([]byte, error) {
	if err := p.loadIndex(ctx); err != nil {
		return nil, err
	}
	found := slices.IndexFunc(p.entries, func(e indexEntry) bool { return e.Version == version })
	if found < 0 {
		return nil, problem(p.at.String(), fmt.Errorf("the repository no longer has version %s of %s", version, p.name))
	}
	entry := p.entries[found]
	listed := "sha256:" + strings.TrimPrefix(entry.Digest, "sha256:")
	if data, cached := p.reader.cached(listed); cached {
		return data, nil
	}
	at, err := p.at.child(entry.URLs[0])
	if err != nil {
		return nil, err
	}
	if at.url.Scheme == "oci" {
		// Some repositories only list charts that a registry serves.
		registry, err := newRegistry(p.reader, at)
		if err != nil {
			return nil, err
		}
		return registry.archive(ctx, version)
	}
	data, err := p.reader.download(ctx, at)
	if err != nil {
		return nil, err
	}
	if got := digest(data); len(listed) == len(got) && got != listed && !isHTML(data) {
		return nil, problem(at.String(), fmt.Errorf("the archive is corrupt or was replaced: its digest is %s, and the repository's index lists %s", got, listed))
	}
	return data, nil
}

// some lists the first few of names.
func some(names []string) string {
	const shown = 8
	switch {
	case len(names) == 0:
		return "none"
	case len(names) > shown:
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return strings.Join(names, ", ")
}

// archiveURL is one archive at an address of its own.
type archiveURL struct {
	reader *Reader
	at     address
}

func (u archiveURL) versions(context.Context) ([]string, error) {
	return nil, problem(u.at.String(), errors.New("one archive has no other versions; name the chart's repository or registry in its place"))
}

func (u archiveURL) archive(ctx context.Context, _ string) ([]byte, error) {
	return u.reader.download(ctx, u.at)
}
