package code

import (
	"slices"

	"govm/gc/heap"
	cf "govm/runtime/classfile"
)

// References returns a bit for each slot of a frame that stands at pc, set if the slot holds a reference.
// The maps are made when a collection first meets the method.
func (b *Body) References(pc heap.Meta) []uint64 {
	b.PrepareReferences()
	stride := b.mapStride()
	return b.maps[int(pc-b.Start)/InstrSize*stride:][:stride]
}

// PrepareReferences makes the maps ahead of a collection. Any goroutine may call it.
func (b *Body) PrepareReferences() { b.mapsOnce.Do(b.buildMaps) }

func (b *Body) mapStride() int { return (b.Slots + 63) / 64 }

// typeState says which slots hold references before a bytecode, were nothing folded.
type typeState struct {
	refs  []uint64
	depth int
}

func (s *typeState) has(index int) bool { return s.refs[index/64]>>(index%64)&1 != 0 }

func (s *typeState) set(index int, isRef bool) {
	if s.refs[index/64] &^= 1 << (index % 64); isRef {
		s.refs[index/64] |= 1 << (index % 64)
	}
}

func (s *typeState) clone() *typeState { return &typeState{slices.Clone(s.refs), s.depth} }

// refFlow is the data-flow analysis: a slot holds a reference where it does so on every path.
type refFlow struct {
	*Body
	before map[position]*typeState
	work   []position
}

func (b *Body) buildMaps() {
	f := refFlow{Body: b, before: make(map[position]*typeState)}
	stride := b.mapStride()
	entry := &typeState{refs: make([]uint64, stride)}
	index := 0
	for isRef := range ArgumentKinds(b.method) {
		entry.set(index, isRef)
		index++
	}
	f.merge(0, entry)
	for len(f.work) > 0 {
		at := f.work[len(f.work)-1]
		f.work = f.work[:len(f.work)-1]
		f.transfer(at)
	}
	b.maps = make([]uint64, len(b.sites)*stride)
	for i, site := range b.sites {
		state := typeState{b.maps[i*stride:][:stride], f.before[site.at].depth}
		copy(state.refs, f.before[site.at].refs)
		if site.calling { // the arguments are the callee's now
			_, bci := b.split(site.at)
			pops, _ := cf.StackEffect(&b.file.Pool, b.Bytecode.Bytes, bci)
			f.pop(&state, pops)
		}
		for depth := range min(state.depth, foldableDepth) {
			if site.folded>>depth&1 != 0 {
				state.set(b.stackBase+depth, false)
			}
		}
	}
}

// ArgumentKinds yields for each argument of a method, the receiver first, whether it is a reference.
func ArgumentKinds(method *cf.Member) func(yield func(isRef bool) bool) {
	return func(yield func(bool) bool) {
		if !method.Flags.Has(cf.Static) && !yield(true) {
			return
		}
		for parameter := range cf.Params(method.Descriptor) {
			if !yield(IsReference(parameter)) {
				return
			}
		}
	}
}

func (f *refFlow) merge(at position, state *typeState) {
	known, changed := f.before[at], false
	if known == nil {
		f.before[at], changed = state.clone(), true
	} else {
		for i, refs := range known.refs {
			known.refs[i] &= state.refs[i]
			changed = changed || known.refs[i] != refs
		}
	}
	if changed {
		f.work = append(f.work, at)
	}
}

func (f *refFlow) pop(s *typeState, count int) {
	for range count {
		s.depth--
		s.set(f.stackBase+s.depth, false)
	}
}

func (f *refFlow) push(s *typeState, isRef bool) {
	s.set(f.stackBase+s.depth, isRef)
	s.depth++
}

func (f *refFlow) transfer(at position) {
	bytes := f.Bytecode.Bytes
	_, bci := f.split(at)
	origin := at - position(bci)
	for _, h := range f.Bytecode.Handlers {
		if bci >= int(h.Start) && bci < int(h.End) {
			caught := f.before[at].clone()
			f.pop(caught, caught.depth)
			f.push(caught, true)
			f.merge(origin+position(h.Target), caught)
		}
	}
	s := f.before[at].clone()
	f.apply(s, bci)
	next := at + position(cf.Length(bytes, bci))
	a, _ := localAccess(bytes, bci)
	switch op := cf.Op(bytes[bci]); {
	case op == cf.Jsr || op == cf.JsrW:
		f.merge(f.enter(branchTarget(bytes, bci), next), s)
	case a.op == cf.Ret:
		if resume, ok := f.leave(at, a.index); ok {
			f.merge(resume, s)
		}
	default:
		for target := range cf.Targets(bytes, bci) {
			f.merge(origin+position(target), s)
		}
		if op.FallsThrough() {
			f.merge(next, s)
		}
	}
}

// apply changes s as the bytecode at bci does.
func (f *refFlow) apply(s *typeState, bci int) {
	bytes := f.Bytecode.Bytes
	op := cf.Op(bytes[bci])
	if op >= cf.Dup && op <= cf.Swap {
		count, under := duplication(op)
		if op == cf.Swap {
			count, under = 1, 1
			defer f.pop(s, 1)
		}
		top := f.stackBase + s.depth
		for i := top - 1; i >= top-count-under; i-- {
			s.set(i+count, s.has(i))
		}
		for i := range count {
			s.set(top-count-under+i, s.has(top+i))
		}
		s.depth += count
		return
	}
	if a, ok := localAccess(bytes, bci); ok {
		if op = a.op; a.isStore() {
			s.set(int(-1-f.locals[a.index]), op == cf.Astore)
		}
	}
	pops, pushes := cf.StackEffect(&f.file.Pool, bytes, bci)
	f.pop(s, pops)
	for range pushes {
		f.push(s, f.pushesReference(op, bci))
	}
}

func (f *refFlow) pushesReference(op cf.Op, bci int) bool {
	pool, bytes := &f.file.Pool, f.Bytecode.Bytes
	switch op {
	case cf.AconstNull, cf.Aload, cf.Aaload, cf.New, cf.Newarray, cf.Anewarray, cf.Multianewarray, cf.Checkcast, cf.Jsr, cf.JsrW:
		return true
	case cf.Ldc, cf.LdcW:
		tag := pool.Tag(ConstantIndex(bytes, bci))
		return tag > cf.TagDouble && (tag != cf.TagDynamic || IsReference(descriptorAt(pool, bytes, bci)))
	case cf.Getfield, cf.Getstatic:
		return IsReference(descriptorAt(pool, bytes, bci))
	case cf.Invokevirtual, cf.Invokespecial, cf.Invokestatic, cf.Invokeinterface, cf.Invokedynamic:
		return IsReference(cf.Result(descriptorAt(pool, bytes, bci)))
	default:
		return false
	}
}
