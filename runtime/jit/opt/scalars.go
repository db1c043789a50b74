package opt

import (
	"slices"

	"govm/runtime/jit/abi"
	"govm/runtime/jit/ssa"
)

// The objects that escape.go has chosen are taken apart in one walk over the blocks in order, which carries a snapshot
// of each. A load becomes the stored value, a join gets a phi for each field that differs, and locks are elided.

// snapshot is an object at one point. Blocks and states share snapshots, so none is changed.
type snapshot struct {
	// real is the object once it is materialised.
	real *ssa.Value
	// fields are Stores, in no block, of all that may not be zero. Their first argument is the label.
	fields    []*ssa.Value
	described *ssa.Object
}

// find returns the index of the field that an access names, or -1.
func (s *snapshot) find(access *ssa.Value) int {
	return slices.IndexFunc(s.fields, func(field *ssa.Value) bool { return field.Offset() == access.Offset() })
}

// joined is a snapshot whose phis get their arguments at the end, when the loops have been walked.
type joined struct {
	*candidate
	*snapshot
	block *ssa.Block
}

type replacer struct {
	*escapeAnalysis
	// labels stand for the virtual objects in states. Like the lists of snapshots, they go by a candidate's index.
	labels []*ssa.Value
	// writes has, for each candidate, a store to every field that is ever written in an object like it.
	writes  []snapshot
	current []*snapshot
	ends    [][]*snapshot // by block
	joins   []joined
	// due lists the candidates to materialise before a value.
	due map[*ssa.Value][]*candidate
}

func (e *escapeAnalysis) replace() {
	r := replacer{escapeAnalysis: e, ends: make([][]*snapshot, e.BlockCount()), due: make(map[*ssa.Value][]*candidate)}
	for _, c := range e.candidates {
		r.labels = append(r.labels, r.newLabel(c))
		for _, point := range c.points {
			r.due[point] = append(r.due[point], c)
		}
	}
	r.findWrites()
	for _, b := range r.Blocks {
		r.enter(b)
		r.rewrite(b)
		r.ends[b.ID] = r.current
	}
	for _, j := range r.joins {
		r.completeJoin(j)
	}
	for _, b := range r.Blocks {
		r.rewritePhis(b)
	}
	for _, c := range e.candidates {
		c.def.ReplaceWith(r.labels[c.index])
	}
}

func (r *replacer) newLabel(c *candidate) *ssa.Value {
	label := r.Clone(c.shape)
	label.Elided, label.Block = true, nil
	label.State, label.Objects = nil, nil
	if label.Op == ssa.Box {
		label.Args[0] = r.Const(label.Args[0].Type, 0)
	}
	return label
}

func (r *replacer) findWrites() {
	r.writes = make([]snapshot, len(r.candidates))
	for _, c := range r.candidates {
		writes := &r.writes[c.index]
		if c.shape.Op == ssa.Box {
			writes.fields = r.allocated(c, c.shape).fields
		}
		for _, member := range r.web(c, nil) {
			for _, u := range member.uses {
				if u.by.Op == ssa.Store && !r.escapes(member, u) && writes.find(u.by) < 0 {
					writes.fields = append(writes.fields, r.newField(c, u.by, u.by.Args[2]))
				}
			}
		}
	}
}

// newField returns a Store, in no block, of value to the field that an access names.
func (r *replacer) newField(c *candidate, access, value *ssa.Value) *ssa.Value {
	index := r.Const(ssa.Int, 0)
	if access.Op != ssa.Box {
		index = access.Args[1].Base()
	}
	store := r.New(ssa.Store, ssa.Void, r.labels[c.index], index, value)
	store.Aux, store.Access = access.Aux, access.Access
	return store
}

// allocated returns the snapshot of an object that is new.
func (r *replacer) allocated(c *candidate, allocation *ssa.Value) *snapshot {
	if allocation.Op == ssa.Box {
		return &snapshot{fields: []*ssa.Value{r.newField(c, allocation, allocation.Args[0])}}
	}
	return new(snapshot)
}

func (r *replacer) valueOf(s *snapshot, access *ssa.Value, t ssa.Type) *ssa.Value {
	if i := s.find(access); i >= 0 {
		return s.fields[i].Args[2]
	}
	return r.Const(t, 0)
}

// enter sets the snapshots at b's start.
func (r *replacer) enter(b *ssa.Block) {
	r.current = make([]*snapshot, len(r.candidates))
	for _, c := range r.candidates {
		switch {
		case c.def.Op == ssa.Phi && c.def.Block == b:
			r.current[c.index] = r.join(c, b)
		case !c.liveIn[b.ID]:
		case r.arrivesUnchanged(c, b):
			r.current[c.index] = r.ends[b.Preds[0].ID][c.index]
		default:
			r.current[c.index] = r.join(c, b)
		}
	}
}

func (r *replacer) arrivesUnchanged(c *candidate, b *ssa.Block) bool {
	if b.IsHeader() {
		writesInLoop := func(u use) bool { return u.by.Op == ssa.Store && b.Loop.Contains(u.by.Block) }
		return c.realIn[b.ID] || !slices.ContainsFunc(c.uses, writesInLoop)
	}
	first := r.ends[b.Preds[0].ID][c.index]
	return !slices.ContainsFunc(b.Preds, func(pred *ssa.Block) bool { return r.ends[pred.ID][c.index] != first })
}

func (r *replacer) join(c *candidate, b *ssa.Block) *snapshot {
	s := new(snapshot)
	if c.realIn[b.ID] {
		s.real = b.AddPhi(r.New(ssa.Phi, ssa.Ref))
		s.real.Known = c.shape.Known
	} else {
		for _, write := range r.writes[c.index].fields {
			phi := b.AddPhi(r.New(ssa.Phi, write.Args[2].Type))
			s.fields = append(s.fields, r.newField(c, write, phi))
		}
	}
	r.joins = append(r.joins, joined{c, s, b})
	return s
}

func (r *replacer) completeJoin(j joined) {
	for i, pred := range j.block.Preds {
		source := j.candidate
		if j.def.Block == j.block {
			source = r.of(j.def.Args[i])
		}
		arriving := r.ends[pred.ID][source.index]
		if j.real != nil {
			j.real.Args = append(j.real.Args, arriving.real)
		}
		for _, field := range j.fields {
			phi := field.Args[2]
			phi.Args = append(phi.Args, r.valueOf(arriving, field, phi.Type))
		}
	}
}

// rewritePhis drops the phis that are virtual, and gives the others the real objects.
func (r *replacer) rewritePhis(b *ssa.Block) {
	b.Phis = slices.DeleteFunc(b.Phis, func(phi *ssa.Value) bool { return r.of(phi) != nil })
	for _, phi := range b.Phis {
		for i, arg := range phi.Args {
			if c := r.of(arg); c != nil {
				phi.Args[i] = r.ends[b.Preds[i].ID][c.index].real
			}
		}
	}
}

// rewrite takes the uses of virtual objects out of b.
func (r *replacer) rewrite(b *ssa.Block) {
	values := b.Values
	b.Values = nil
	for _, v := range values {
		for _, c := range r.due[v] {
			r.materialise(c, v)
		}
		if c := r.of(v); c != nil && v == c.def {
			r.current[c.index] = r.allocated(c, v)
		} else if r.rewriteArgs(v) {
			r.describeObjects(v)
			b.Add(v)
		}
	}
}

// materialise allocates and fills an object before a value, in that one's state.
func (r *replacer) materialise(c *candidate, point *ssa.Value) {
	b, fields := point.Block, r.current[c.index].fields
	object := r.Clone(r.labels[c.index])
	object.Elided, object.Settled = false, true
	object.State, object.Objects = point.State, point.Objects
	r.describeObjects(object)
	b.Add(object)
	r.current[c.index] = &snapshot{real: object}
	if object.Op == ssa.Box {
		object.Args[0] = fields[0].Args[2]
		return
	}
	for _, field := range fields {
		store := b.Add(r.Clone(field))
		store.Args[0], store.Origin = object, object.Origin
		if store.Access.Space == ssa.Volatile { // no other thread has the object yet
			store.Access.Space = ssa.Field
		}
	}
}

// rewriteArgs makes v do without the virtual objects, and reports whether it is still needed.
func (r *replacer) rewriteArgs(v *ssa.Value) bool {
	if v.Op == ssa.Unlock && v.Lock.Elided {
		v.Elided = true
	}
	virtual := -1
	for i, arg := range slices.Backward(v.Args) {
		switch c := r.of(arg); {
		case c == nil:
		case v.Op == ssa.Pi: // one of the object itself loses its uses
			if i > 0 || v.Type == ssa.Void {
				v.Args[i] = r.Const(ssa.Ref, 0)
			}
		case r.current[c.index].real != nil:
			v.Args[i] = r.current[c.index].real
		default:
			virtual = i
		}
	}
	return virtual < 0 || r.useVirtual(v, r.of(v.Args[virtual]))
}

// useVirtual does at compile time what v does with an object, and reports whether v is still needed.
func (r *replacer) useVirtual(v *ssa.Value, c *candidate) bool {
	switch v.Op {
	case ssa.Load:
		result := r.valueOf(r.current[c.index], v, v.Type)
		if !isKnownAsWell(result, v) {
			turnIntoPi(v, result, v.Block.Add(r.New(ssa.Anchor, ssa.Void)))
			return true
		}
		v.ReplaceWith(result)
	case ssa.Unbox:
		v.ReplaceWith(r.current[c.index].fields[0].Args[2])
	case ssa.Store:
		r.store(v, c)
	case ssa.Length:
		v.ReplaceWith(c.shape.Args[0])
	case ssa.ClassOf:
		v.ReplaceWith(r.Record(abi.ClassRecord, c.shape.Subject.Meta))
	case ssa.KeepAlive:
	case ssa.Lock:
		v.Elided, v.Args[0] = true, c.def
		v.State, v.Objects = nil, nil
		return true
	default: // a comparison, and no other value can be the object
		isSame := r.of(v.Args[0]) == r.of(v.Args[1])
		v.Args[0], v.Args[1] = r.Bool(isSame), r.Bool(true)
		return true
	}
	return false
}

func (r *replacer) store(v *ssa.Value, c *candidate) {
	value := v.Args[2].Current()
	if value.Type == ssa.Int && v.Access.Kind != 'I' {
		value = v.Block.Add(r.New(ssa.Narrow, ssa.Int, value))
		value.Access.Kind = v.Access.Kind
	}
	old := r.current[c.index]
	fields := slices.Clone(old.fields)
	if i := old.find(v); i >= 0 {
		fields[i] = r.newField(c, v, value)
	} else {
		fields = append(fields, r.newField(c, v, value))
	}
	r.current[c.index] = &snapshot{fields: fields}
}

// describeObjects lists in v the virtual objects that its state names, and puts the real ones in that.
func (r *replacer) describeObjects(v *ssa.Value) {
	namesReal := false
	r.eachNamed(v, func(c *candidate) {
		s := r.current[c.index]
		if s.real != nil {
			namesReal = true
			return
		}
		if s.described == nil { // with Stores of its own, since those lose their Pis
			s.described = &ssa.Object{Allocation: r.labels[c.index]}
			for _, field := range s.fields {
				s.described.Fields = append(s.described.Fields, r.Clone(field))
			}
		}
		if !slices.Contains(v.Objects, s.described) {
			v.Objects = append(slices.Clip(v.Objects), s.described)
		}
	})
	if !namesReal {
		return
	}
	r.mapKept(v, func(kept *ssa.Value) *ssa.Value {
		if c := r.of(kept); c != nil && r.current[c.index].real != nil {
			return r.current[c.index].real
		}
		return kept
	})
}
