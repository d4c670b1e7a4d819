package compat

import (
	"fmt"
	"slices"

	"github.com/Masterminds/semver/v3"
)

// Step is a step of a semantic version. A larger step compares greater.
type Step int

// The steps.
const (
	None Step = iota
	Patch
	Minor
	Major
)

func (s Step) String() string { return [...]string{"none", "patch", "minor", "major"}[s] }

// ParseStep returns the step that has a name.
func ParseStep(name string) (Step, error) {
	for s := None; s <= Major; s++ {
		if s.String() == name {
			return s, nil
		}
	}
	return None, fmt.Errorf("unknown step %q; use major, minor, patch or none", name)
}

// MarshalText returns the step's name.
func (s Step) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// Next returns the version that follows by this step. Below 1.0.0, a major step raises the minor number. A prerelease
// is followed by the release that it leads to, if that is such a step already.
func (s Step) Next(version string) (string, error) {
	v, err := semver.NewVersion(version)
	if err != nil {
		return "", fmt.Errorf("version %q: %w", version, err)
	}
	major := s == Major && v.Major() > 0
	switch {
	case s >= Minor && v.Prerelease() != "" && v.Patch() == 0 && (!major || v.Minor() == 0):
		return v.IncPatch().String(), nil // This only drops the prerelease.
	case major:
		return v.IncMajor().String(), nil
	case s >= Minor:
		return v.IncMinor().String(), nil
	case s == Patch:
		return v.IncPatch().String(), nil
	}
	return v.String(), nil
}

// Step returns the least step that a change of this kind calls for.
func (r Rule) Step() Step {
	switch {
	case slices.Contains(sections[0].rules, r):
		return Major
	case r == ChartVersionChanged:
		return Patch
	}
	return Minor
}
