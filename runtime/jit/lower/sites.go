package lower

import (
	"slices"

	"govm/runtime/jit/abi"
	"govm/runtime/jit/regalloc"
	"govm/runtime/jit/ssa"
)

// addSite describes the frame as it is when a step leaves compiled code at an offset. Offsets only grow.
func (f *function) addSite(s *regalloc.Step, offset int) {
	site := abi.Site{
		Offset:  int32(offset),
		Op:      s.Op.Site(),
		Type:    s.Type,
		Reason:  s.Reason,
		Catches: s.Catches,
		Scope:   f.scope(s.State),
	}
	if s.Access.Peek {
		site.Op = abi.OpPeek
	}
	if site.Op != abi.OpCall && site.Op != abi.OpTrap && site.Op != abi.OpPoll {
		site.Details = f.describeOperands(s)
	}
	if s.State != nil {
		site.Values = f.describeState(s)
		site.Refs = f.listRefs(s)
	}
	if len(s.Objects) > 0 {
		if site.Details == nil {
			site.Details = new(abi.Details)
		}
		site.Objects = f.describeObjects(s)
		if slices.EqualFunc(site.Objects, f.lastObjects, sameObject) {
			site.Objects = f.lastObjects
		}
		f.lastObjects = site.Objects
	}
	if n := len(f.code.Sites); n > 0 { // neighbours are often alike
		share(&site.Values, f.code.Sites[n-1].Values)
		share(&site.Refs, f.code.Sites[n-1].Refs)
	}
	f.code.Sites = append(f.code.Sites, site)
}

func share(list *[]abi.Location, other []abi.Location) {
	if slices.Equal(*list, other) {
		*list = other
	}
}

func sameObject(a, b abi.Object) bool {
	sameBox := a.IsBox == b.IsBox && a.Cache == b.Cache && a.FirstCached == b.FirstCached
	return a.Class == b.Class && a.Length == b.Length && sameBox && slices.Equal(a.Fields, b.Fields)
}

func (f *function) scope(s *ssa.State) *abi.Scope {
	if s == nil {
		return nil
	}
	scope := f.scopes[s]
	if scope == nil {
		scope = &abi.Scope{Caller: f.scope(s.Caller), Method: s.Method, PC: s.PC, Slots: s.Slots}
		for _, lock := range s.Locks {
			scope.Elided = append(scope.Elided, lock.Elided)
		}
		f.scopes[s] = scope
	}
	return scope
}

func inRegister(r regalloc.Reg) abi.Location { return abi.Locate(abi.InFrame, -1-int(r)) }
func inSlot(slot int) abi.Location           { return abi.Locate(abi.InFrame, 1+slot) }

func (f *function) locationOf(v regalloc.Placed) abi.Location {
	switch {
	case v.Op == ssa.Root:
		return abi.Locate(abi.InRoots, f.rootIndex(v.Value))
	case v.Op == ssa.Const:
		if !slices.Contains(f.code.Constants, uint64(v.Aux)) {
			f.code.Constants = append(f.code.Constants, uint64(v.Aux))
		}
		return abi.Locate(abi.InConstants, slices.Index(f.code.Constants, uint64(v.Aux)))
	case v.Reg != regalloc.None:
		return inRegister(v.Reg)
	}
	slot, _ := f.Slot(v.Value)
	return inSlot(slot)
}

// locationOfKept is locationOf for a value that a step's state needs, which may be an allocation that was removed.
func (f *function) locationOfKept(s *regalloc.Step, v *ssa.Value) abi.Location {
	v = v.Base()
	if v.Elided {
		index := slices.IndexFunc(s.Objects, func(o *ssa.Object) bool { return o.Allocation == v })
		if index < 0 {
			panic("a state names a removed object that is not described")
		}
		return abi.Locate(abi.InObjects, index)
	}
	return f.locationOf(s.Before.Place(v))
}

func (f *function) describeOperands(s *regalloc.Step) *abi.Details {
	details := &abi.Details{
		Address:     abi.Address{Offset: s.Aux, Scale: s.Access.Scale, LongIndex: s.Access.Space.IsUnsafe()},
		Subject:     s.Subject,
		Initializes: s.Initializes,
	}
	if s.Op == ssa.Fault {
		details.Fault = abi.Fault(s.Aux)
	}
	for _, in := range s.In {
		details.Args = append(details.Args, f.locationOf(in))
	}
	return details
}

func (f *function) describeState(s *regalloc.Step) []abi.Location {
	count := 0
	for state := s.State; state != nil; state = state.Caller {
		count += len(state.Values)
	}
	values := make([]abi.Location, 0, count)
	for state := s.State; state != nil; state = state.Caller {
		for _, v := range state.Values {
			values = append(values, f.locationOfKept(s, v))
		}
		for _, lock := range state.Locks {
			if lock.Elided {
				values = append(values, f.locationOfKept(s, lock.Args[0]))
			}
		}
	}
	return values
}

func (f *function) describeObjects(s *regalloc.Step) (objects []abi.Object) {
	var payloads []abi.Object
	for _, removed := range s.Objects {
		object := abi.Object{Class: removed.Allocation.Subject}
		if box := removed.Allocation; box.Payload != nil {
			payload := abi.Locate(abi.InObjects, len(s.Objects)+len(payloads))
			object.Fields = []abi.Field{{Offset: uintptr(box.Aux), Kind: 'L', Value: payload}}
			objects = append(objects, object)
			payloads = append(payloads, f.describeLanes(s, box, removed.Fields[0].Args[2]))
			continue
		}
		switch allocation := removed.Allocation; allocation.Op {
		case ssa.NewArray:
			object.Length = int(allocation.Args[0].Aux)
		case ssa.Box:
			object.IsBox, object.FirstCached = true, allocation.FirstCached()
			object.Cache = abi.Locate(abi.InRoots, f.rootIndex(allocation.Args[1]))
		default:
		}
		for _, store := range removed.Fields {
			at := f.locationOfKept(s, store.Args[2])
			object.Fields = append(object.Fields, abi.Field{Offset: store.Offset(), Kind: store.Access.Kind, Value: at})
		}
		objects = append(objects, object)
	}
	return append(objects, payloads...)
}

// listRefs lists every copy of every live reference, since a collector must move them all.
func (f *function) listRefs(s *regalloc.Step) (refs []abi.Location) {
	for r, v := range s.Before {
		if v != nil && v.Type == ssa.Ref {
			refs = append(refs, inRegister(regalloc.Reg(r)))
		}
	}
	for _, v := range s.LiveRefs {
		if slot, ok := f.Slot(v); ok && f.IsInSlot(v, s) {
			refs = append(refs, inSlot(slot))
		}
	}
	return refs
}
