package names

import (
	"cmp"
	"slices"

	"github.com/crd2sdk/crd2sdk/gen/internal/order"
)

// namespace is a flat set of names outside Go: a module's variables, an enum's members, the modules in a folder.
// The ledger records only those that differ from what was wanted, so it stays small.
type namespace struct {
	memory *memory
	// id names it in the ledger.
	id string
	// isLegal keeps a name from a hand-edited lock out of the output.
	isLegal func(name string) bool
	// fold, if set, is equal for the names that a language cannot tell apart.
	fold     func(name string) string
	reserved []string
}

// claim asks for one name of a namespace.
type claim struct {
	key, wanted string
	// early claims choose before the others: those of things that an earlier run knew, say.
	early bool
	// next returns the name to try after one that is taken or not legal.
	next func(name string) string
	// name receives the outcome.
	name *string
}

// settle gives each claim a name. Those that the ledger holds are given first.
func (n namespace) settle(claims []claim) {
	fold := n.fold
	if fold == nil {
		fold = func(name string) string { return name }
	}
	taken := map[string]bool{}
	for _, name := range n.reserved {
		taken[fold(name)] = true
	}
	earlier := func(c claim) string { return n.memory.settled(n.id, c.key, n.isLegal) }
	slices.SortStableFunc(claims, func(a, b claim) int {
		return cmp.Or(order.TrueFirst(earlier(a) != "", earlier(b) != ""), order.TrueFirst(a.early, b.early))
	})
	for _, c := range claims {
		name := cmp.Or(earlier(c), c.wanted)
		for taken[fold(name)] || !n.isLegal(name) {
			name = c.next(name)
		}
		if *c.name, taken[fold(name)] = name, true; name != c.wanted {
			n.memory.next.Settled[n.id+" "+c.key] = name
		}
	}
}
