package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
)

// ErrNoVersion says that no published version of a chart is the one asked for.
var ErrNoVersion = errors.New("the chart has no")

// Current returns the version of a remote chart that is locked or else configured. It asks no server.
func (r *Reader) Current() (string, error) {
	from, err := r.locate()
	if err != nil {
		return "", err
	}
	current := cmp.Or(r.Lock.ChartVersion(from.source), from.fixed)
	if current == "" && IsExact(r.Config.Chart.Version) {
		current = r.Config.Chart.Version
	}
	return current, nil
}

// Chosen returns the version of a remote chart that a run would read. It is empty for one archive at a URL.
func (r *Reader) Chosen(ctx context.Context) (string, error) {
	from, err := r.locate()
	if err != nil {
		return "", err
	}
	return r.choose(ctx, from)
}

// Find returns the published version of a remote chart that want names. If want is a range or empty, that is the
// newest one within it and within the configured constraint. A range takes a prerelease only if it names one.
func (r *Reader) Find(ctx context.Context, want string) (string, error) {
	from, err := r.locate()
	if err != nil {
		return "", err
	}
	return r.find(ctx, from, want)
}

func (r *Reader) find(ctx context.Context, from *remoteChart, want string) (string, error) {
	registry, byTag := from.origin.(*registry)
	if byTag = byTag && IsExact(want); byTag {
		if tag, err := registry.tagged(ctx, want); tag != "" || err != nil {
			return tag, err
		}
	}
	listed, err := from.versions(ctx)
	if err != nil && byTag && ctx.Err() == nil {
		// The list would only have shown what else there is.
		return "", fmt.Errorf("%s: %w version %s", from.display, ErrNoVersion, want)
	} else if err != nil {
		return "", err
	}
	if want != "" && slices.Contains(listed, want) {
		return want, nil
	}
	var published []*semver.Version
	for _, text := range listed {
		// Registries also hold tags that are no releases, such as dates and signatures.
		if version, err := semver.NewVersion(text); err == nil && strings.Contains(text, ".") {
			published = append(published, version)
		}
	}
	slices.SortStableFunc(published, func(a, b *semver.Version) int { return b.Compare(a) })
	var others []string
	for _, version := range published {
		if r.accepts(want, version.Original()) {
			return version.Original(), nil
		}
		others = append(others, version.Original())
	}
	missing := "stable version"
	if IsExact(want) {
		missing = "version " + want
	} else if bounds := strings.TrimSpace(want + " " + r.Config.Chart.Constraint); bounds != "" {
		missing = fmt.Sprintf("version within %q", bounds)
	}
	return "", fmt.Errorf("%s: %w %s; it has %s", from.display, ErrNoVersion, missing, some(others))
}

// accepts reports whether version is what want, a version or a range or nothing, asks for.
func (r *Reader) accepts(want, version string) bool {
	if IsExact(want) {
		return SameVersion(want, version)
	}
	bounds := r.Config.Chart.Constraint
	if want == "" && bounds == "" {
		want = "*"
	}
	return Within(want, version) && Within(bounds, version)
}

// Within reports whether version is in a range such as "~1.2". The empty range holds all.
func Within(bounds, version string) bool {
	constraint, err := semver.NewConstraint(bounds)
	parsed, invalid := semver.NewVersion(version)
	return bounds == "" || err == nil && invalid == nil && constraint.Check(parsed)
}

// IsExact reports whether want is one version and not a range.
func IsExact(want string) bool {
	_, err := semver.StrictNewVersion(strings.TrimPrefix(want, "v"))
	return err == nil
}

// SameVersion reports whether two versions differ in a leading "v" at most.
func SameVersion(a, b string) bool {
	return strings.TrimPrefix(a, "v") == strings.TrimPrefix(b, "v")
}
