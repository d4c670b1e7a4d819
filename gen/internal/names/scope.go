package names

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/crd2sdk/crd2sdk/gen/diag"
	"github.com/crd2sdk/crd2sdk/gen/internal/order"
	"github.com/crd2sdk/crd2sdk/gen/model"
)

// scope is the top level of one Go package.
type scope struct {
	*namer
	module *model.Module
	// id names the scope in the ledger.
	id       string
	requests []request
	holders  map[string]*request
}

// Lower ranks choose first.
const (
	rankChosen = iota
	rankResource
	rankType
	rankState
	rankConstant
	rankPatch
)

// request asks for a name and its family.
type request struct {
	// key says what the name is for, within the scope.
	key         string
	rank, depth int
	name        string
	// suffix is added when the name is taken.
	suffix string
	family []string
	// declaration, if set, lets two requests for one declaration have the same name.
	declaration string
	pos         diag.Pos
	assign      func(name string)

	known bool
	given string
}

func (n *namer) newScope(module *model.Module) *scope {
	return &scope{namer: n, module: module, id: scopeID(module), holders: map[string]*request{}}
}

func (s *scope) wish(r request) {
	r.known = r.rank == rankChosen || s.memory.knows(s.id, r.key)
	s.requests = append(s.requests, r)
}

// settle answers the open requests. All that an earlier run knew choose before any newcomer.
func (s *scope) settle() {
	queue := make([]*request, len(s.requests))
	for i := range s.requests {
		queue[i] = &s.requests[i]
	}
	s.requests = nil
	slices.SortFunc(queue, func(a, b *request) int {
		return cmp.Or(order.TrueFirst(a.known, b.known), a.rank-b.rank, a.depth-b.depth, strings.Compare(a.key, b.key))
	})
	for _, r := range queue {
		r.given = r.name
		if r.rank != rankChosen {
			r.given = cmp.Or(s.memory.settled(s.id, r.key, isExported), r.name)
		}
		for attempt := 1; !s.claim(r); attempt++ {
			if r.rank == rankChosen && attempt == 1 {
				s.diags.Errorf(r.pos, "%s cannot be named %s: a type of another shape needs that name", r.key, r.name)
			}
			if r.given = r.name + r.suffix; attempt > 1 {
				r.given += strconv.Itoa(attempt)
			}
		}
		s.memory.record(s.id, r.key, r.name, r.given)
		r.assign(r.given)
	}
}

// claim takes r.given and its family, if all are free.
func (s *scope) claim(r *request) bool {
	family := make([]string, len(r.family))
	for i, pattern := range r.family {
		prefix, suffix, _ := strings.Cut(pattern, "%")
		family[i] = prefix + r.given + suffix
		if holder := s.holders[family[i]]; holder != nil && (r.declaration == "" || holder.declaration != r.declaration || holder.given != r.given) {
			return false
		}
	}
	for _, name := range family {
		s.holders[name] = r
	}
	return true
}
