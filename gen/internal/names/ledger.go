package names

import (
	"crypto/sha256"
	"encoding/base64"
	"maps"
	"slices"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/model"
)

// Ledger is what one run tells the next, so that new input never renames what exists. It is kept in the lock file.
type Ledger struct {
	// Packages maps each API group to its folder.
	Packages map[string]string `yaml:"packages,omitempty"`
	// Settled maps each thing that could not have the name it wanted, in any language, to the one that it got.
	Settled map[string]string `yaml:"settled,omitempty"`
	// Known holds, for each package, a fingerprint of everything that has a name, and so a right to keep it.
	Known map[string]string `yaml:"known,omitempty"`
}

// coreScope has the paths that hold core types. A ledger that lacks it does not say which do.
const coreScope = "core types"

func coreKey(module *model.Module, path string) string { return scopeID(module) + " " + path }

// OwnTypes returns a test for the paths that had a type of the SDK's own, and not a core type.
func (l Ledger) OwnTypes() func(module *model.Module, path string) bool {
	m := newMemory(l)
	return func(module *model.Module, path string) bool {
		return m.knew[coreScope] != nil && m.knows(scopeID(module), path) && !m.knows(coreScope, coreKey(module, path))
	}
}

func (m *memory) rememberCoreTypes(module *model.Module) {
	m.remember(coreScope, "")
	for _, at := range module.Paths {
		if at.Field.Type.Leaf().Shape.IsCore() {
			m.remember(coreScope, coreKey(module, at.Text))
		}
	}
}

// fingerprintSize is in characters. It keeps the lock small: large SDKs have tens of thousands of names.
const fingerprintSize = 6

// memory reads the previous ledger and writes the next.
type memory struct {
	previous, next Ledger
	knew, knowsNow map[string]map[string]bool
}

func newMemory(previous Ledger) *memory {
	m := &memory{
		previous: previous, next: Ledger{Packages: map[string]string{}, Settled: map[string]string{}, Known: map[string]string{}},
		knew: map[string]map[string]bool{}, knowsNow: map[string]map[string]bool{},
	}
	for scope, text := range previous.Known {
		m.knew[scope] = map[string]bool{}
		for one := range slices.Chunk([]byte(text), fingerprintSize) {
			m.knew[scope][string(one)] = true
		}
	}
	return m
}

func fingerprint(key string) string {
	sum := sha256.Sum256([]byte(key))
	return base64.RawURLEncoding.EncodeToString(sum[:fingerprintSize])[:fingerprintSize]
}

func (m *memory) knows(scope, key string) bool {
	return m.knew[scope] != nil && m.knew[scope][fingerprint(key)]
}

// settled returns the name that a key got in place of the one it wanted, if that is a legal one.
func (m *memory) settled(scope, key string, isLegal func(string) bool) string {
	if len(m.previous.Settled) == 0 {
		return ""
	}
	// The lock is a file that people edit, and this text becomes source code.
	if name := m.previous.Settled[scope+" "+key]; name != "" && isLegal(name) {
		return name
	}
	return ""
}

func (m *memory) remember(scope, key string) {
	if m.knowsNow[scope] == nil {
		m.knowsNow[scope] = map[string]bool{}
	}
	m.knowsNow[scope][fingerprint(key)] = true
}

func (m *memory) record(scope, key, wanted, given string) {
	m.remember(scope, key)
	if given != wanted {
		m.next.Settled[scope+" "+key] = given
	}
}

func (m *memory) ledger() Ledger {
	for scope, fingerprints := range m.knowsNow {
		m.next.Known[scope] = strings.Join(slices.Sorted(maps.Keys(fingerprints)), "")
	}
	return m.next
}
