package amd64

import (
	"slices"

	"govm/runtime/jit/abi"
	"govm/runtime/jit/ssa"
)

func inRegister(r ssa.Reg) abi.Location { return abi.Locate(abi.InFrame, -1-int(r)) }

func (a *Assembly) atHome(v *ssa.Value) abi.Location {
	return abi.Locate(abi.InFrame, int(a.Homes[v.ID]))
}

func (a *Assembly) locationOf(v ssa.Placed) abi.Location {
	switch {
	case v.Op == ssa.Root:
		return abi.Locate(abi.InRoots, a.rootIndex(v.Value))
	case v.Op == ssa.Const:
		if !slices.Contains(a.Constants, uint64(v.Aux)) {
			a.Constants = append(a.Constants, uint64(v.Aux))
		}
		return abi.Locate(abi.InConstants, slices.Index(a.Constants, uint64(v.Aux)))
	case v.Reg != ssa.Home:
		return inRegister(v.Reg)
	}
	return a.atHome(v.Value)
}

func (a *Assembly) scope(s *ssa.State) *abi.Scope {
	if s != nil && a.scopes[s] == nil {
		scope := &abi.Scope{Caller: a.scope(s.Caller), Method: s.Method, PC: s.PC, Slots: s.Slots}
		for _, lock := range s.Locks {
			scope.Elided = append(scope.Elided, lock.Elided)
		}
		a.scopes[s] = scope
	}
	return a.scopes[s]
}

// addSite describes the frame at the current offset.
func (a *Assembly) addSite(s *ssa.Step) {
	site := abi.Site{Offset: int32(a.Size()), Op: siteOp(s.Value), Type: s.Type, Reason: s.Reason, Catches: s.Catches, Scope: a.scope(s.State)}
	if hasOperands := s.Op != ssa.Call && s.Op != ssa.Guard && s.Op != ssa.Poll && s.Op != ssa.Trap; hasOperands || len(s.Objects) > 0 {
		address := abi.Address{Offset: s.Aux, Scale: s.Access.Scale, LongIndex: s.Access.Space == ssa.Anywhere}
		site.Details = &abi.Details{Address: address, Subject: s.Subject}
		for i := 0; hasOperands && i < len(s.In); i++ {
			site.Args = append(site.Args, a.locationOf(s.In[i]))
		}
	}
	if s.State != nil {
		a.describeState(&site, s)
		a.listRefs(&site, s)
	}
	if n := len(a.Sites); n > 0 { // neighbours are often alike
		share(&site.Values, a.Sites[n-1].Values)
		share(&site.Refs, a.Sites[n-1].Refs)
	}
	a.Sites = append(a.Sites, site)
}

func share(list *[]abi.Location, other []abi.Location) {
	if slices.Equal(*list, other) {
		*list = other
	}
}

func (a *Assembly) describeState(site *abi.Site, s *ssa.Step) {
	find := func(v *ssa.Value) abi.Location {
		if v = v.Base(); v.Elided {
			return abi.Locate(abi.InObjects, slices.IndexFunc(s.Objects, func(o *ssa.Object) bool { return o.Allocation == v }))
		}
		return a.locationOf(ssa.Placed{Value: v, Reg: s.Before.Find(v)})
	}
	count := 0
	for state := s.State; state != nil; state = state.Caller {
		count += len(state.Values)
	}
	site.Values = make([]abi.Location, 0, count)
	for state := s.State; state != nil; state = state.Caller {
		for _, v := range state.Values {
			site.Values = append(site.Values, find(v))
		}
		for _, lock := range state.Locks {
			if lock.Elided {
				site.Values = append(site.Values, find(lock.Args[0]))
			}
		}
	}
	for _, removed := range s.Objects {
		object := abi.Object{Class: removed.Allocation.Subject}
		if removed.Allocation.Op == ssa.NewArray {
			object.Length = int(removed.Allocation.Args[0].Aux)
		}
		for _, store := range removed.Fields {
			object.Fields = append(object.Fields, abi.Field{Offset: store.Offset(), Kind: store.Access.Kind, Value: find(store.Args[2])})
		}
		site.Objects = append(site.Objects, object)
	}
}

// listRefs lists every copy of every live reference.
func (a *Assembly) listRefs(site *abi.Site, s *ssa.Step) {
	for r, v := range s.Before {
		if v != nil && v.Type == ssa.Ref {
			site.Refs = append(site.Refs, inRegister(ssa.Reg(r)))
		}
	}
	for _, v := range s.LiveRefs {
		if a.Homes[v.ID] != 0 {
			site.Refs = append(site.Refs, a.atHome(v))
		}
	}
}

func siteOp(v *ssa.Value) abi.Op {
	if v.Access.Peek {
		return abi.OpPeek
	}
	return [...]abi.Op{
		ssa.Call: abi.OpCall, ssa.Guard: abi.OpTrap, ssa.Trap: abi.OpTrap, ssa.Throw: abi.OpThrow, ssa.Poll: abi.OpPoll,
		ssa.New: abi.OpNew, ssa.NewArray: abi.OpNewArray, ssa.MultiArray: abi.OpMultiArray, ssa.Lock: abi.OpLock,
		ssa.Unlock: abi.OpUnlock, ssa.Remainder: abi.OpRemainder, ssa.Load: abi.OpLoad, ssa.Store: abi.OpStore,
		ssa.Swap: abi.OpSwap, ssa.FetchAdd: abi.OpFetchAdd,
	}[v.Op]
}
