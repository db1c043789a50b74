package vectorize

import (
	"slices"

	"govm/runtime/jit/ssa"
)

// A body may do the same thing to several neighbouring elements, one statement for each. Such a loop is treated as the
// one that does only the first of each family of statements, and has that many times the rounds.

// rerolling matches the members of the families.
type rerolling struct {
	*loop
	members int64
	// twins has, for an access of a first member, the same access of each member.
	twins       map[*access][]*access
	isAmbiguous bool
}

// reroll reports whether the body consists of such families, and if so leaves only the first members.
func (l *loop) reroll() bool {
	r := rerolling{loop: l, twins: make(map[*access][]*access)}
	var stores []*ssa.Value
	for _, a := range l.accesses {
		if r.members == 0 {
			r.members = a.spread
		}
		if a.spread != r.members || a.State != nil || l.isSpeculative(a) {
			return false
		}
		if a.Op == ssa.Store {
			stores = append(stores, a.Value)
		}
	}
	_, matches := r.firstMembers(stores)
	shortened := make(map[*ssa.Value]*ssa.Value)
	for _, reduction := range l.reductions {
		terms, isPlain := l.termsOf(reduction)
		firsts, termsMatch := r.firstMembers(terms)
		matches = matches && isPlain && termsMatch
		next := reduction.phi
		for _, term := range firsts {
			next = l.New(reduction.op, next.Type, next, term)
			next.Block = l.Header
		}
		shortened[reduction.phi] = next
	}
	if !isPowerOfTwo(r.members) || !matches || !r.keepsOrder() {
		return false
	}
	for i := range l.reductions {
		l.reductions[i].next = shortened[l.reductions[i].phi]
	}
	l.members = r.members
	l.accesses = slices.DeleteFunc(l.accesses, func(a *access) bool { return r.twins[a] == nil })
	for i, a := range l.accesses {
		a.spread = 1
		findLeader(a, l.accesses[:i])
	}
	return true
}

// termsOf lists what a reduction takes in, and reports whether it does nothing else.
func (l *loop) termsOf(r reduction) (terms []*ssa.Value, isPlain bool) {
	var add func(v *ssa.Value)
	add = func(v *ssa.Value) {
		switch {
		case v == r.phi:
			isPlain = true
		case v.Op == r.op && !l.isInvariant(v) && len(terms) < maxBody:
			add(v.Args[0])
			add(v.Args[1])
		default:
			terms = append(terms, v)
		}
	}
	add(r.next)
	return terms, isPlain
}

// firstMembers sorts values into families, and reports whether all are complete.
func (r *rerolling) firstMembers(values []*ssa.Value) (firsts []*ssa.Value, complete bool) {
	left := slices.Clone(values)
	for len(left) > 0 {
		at := slices.IndexFunc(left, func(first *ssa.Value) bool { return r.family(first, left) != nil })
		if at < 0 {
			return nil, false
		}
		family := r.family(left[at], left)
		firsts = append(firsts, family[0])
		for n, member := range family {
			r.noteTwins(family[0], member, n)
			i := slices.Index(left, member)
			left = slices.Delete(left, i, i+1)
		}
	}
	return firsts, true
}

// family returns the members that begin with first, or nil if one is missing among the values.
func (r *rerolling) family(first *ssa.Value, values []*ssa.Value) (members []*ssa.Value) {
	const maxDepth = 8
	for n := range r.members {
		isMember := func(v *ssa.Value) bool { return !slices.Contains(members, v) && r.isTwin(first, v, n, maxDepth) }
		at := slices.IndexFunc(values, isMember)
		if at < 0 || n == 0 && values[at] != first {
			return nil
		}
		members = append(members, values[at])
	}
	return members
}

func (r *rerolling) accessOf(v *ssa.Value) *access {
	return r.accesses[slices.IndexFunc(r.accesses, func(a *access) bool { return a.Value == v })]
}

// operands returns the arguments that go into a value's lanes.
func operands(v *ssa.Value) []*ssa.Value {
	if v.Op == ssa.Load || v.Op == ssa.Store {
		return v.Args[2:]
	}
	return v.Args
}

// isTwin reports whether y is what x is for the element n places on.
func (r *rerolling) isTwin(x, y *ssa.Value, n int64, depth int) bool {
	switch {
	case r.isInvariant(x) || r.isInvariant(y):
		return x == y
	case depth == 0 || x.Op == ssa.Phi || x.Op != y.Op || x.Type != y.Type || x.Cond != y.Cond || x.Access != y.Access:
		return false
	case x.Op == ssa.Load || x.Op == ssa.Store:
		if a, b := r.accessOf(x), r.accessOf(y); a.leader != b.leader || b.distance-a.distance != n*a.size {
			return false
		}
	case x.Aux != y.Aux:
		return false
	}
	return slices.EqualFunc(operands(x), operands(y), func(x, y *ssa.Value) bool { return r.isTwin(x, y, n, depth-1) })
}

func (r *rerolling) noteTwins(first, member *ssa.Value, n int) {
	if r.isInvariant(first) {
		return
	}
	if first.Op == ssa.Load || first.Op == ssa.Store {
		a := r.accessOf(first)
		if n == 0 && r.twins[a] == nil {
			r.twins[a] = make([]*access, r.members)
		}
		if twin := r.accessOf(member); r.twins[a][n] == nil {
			r.twins[a][n] = twin
		} else if r.twins[a][n] != twin { // the place was read twice, perhaps around a store
			r.isAmbiguous = true
		}
	}
	for i, operand := range operands(first) {
		r.noteTwins(operand, operands(member)[i], n)
	}
}

// keepsOrder reports whether every member makes its accesses in the order of the first, where that may matter.
func (r *rerolling) keepsOrder() bool {
	if r.isAmbiguous {
		return false
	}
	for _, pair := range r.overlaps() {
		earlier, later := r.twins[pair[0]], r.twins[pair[1]]
		for n := range min(len(earlier), len(later)) {
			if slices.Index(r.accesses, earlier[n]) > slices.Index(r.accesses, later[n]) {
				return false
			}
		}
	}
	return true
}
