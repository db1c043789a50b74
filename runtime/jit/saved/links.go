package saved

import (
	"slices"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/code"
	"govm/runtime/deps"
)

// The code stands for instructions that were linked. It serves only where each of those has been linked alike, which
// takes it to have run. So the program has met every load, initialiser and linkage error that it would have.

// isFirstBody reports whether a body is the one that the fingerprint of its class covers. Its Version cannot tell,
// since a method that is redefined before its first call keeps the version 0.
func isFirstBody(m *class.Method, body *code.Body) bool {
	return body != nil && body.Version == 0 && body.File() == m.Class.FirstPool.File
}

func (w *writer) putDependencies(set *deps.Set) {
	for d := range set.All {
		switch d.Kind {
		case deps.KindLoaded: // a run knows for itself which classes it may unload
			w.class(d.Class)
		case deps.KindOnlyTarget:
			w.put(int(d.Kind), w.class(d.Class), w.method(d.Method), w.method(d.Target))
		case deps.KindInitialized:
			w.put(int(d.Kind), w.class(d.Class))
		case deps.KindConstant:
			isIt := func(f class.Field) bool { return f.Member == d.Field.Member }
			w.put(int(d.Kind), w.class(d.Class), slices.IndexFunc(d.Class.Fields, isIt))
		case deps.KindBody:
			w.put(int(d.Kind), w.method(d.Method))
			w.IsUnfit = w.IsUnfit || d.Version != 0 || d.Method.Rewritten
		}
	}
	w.put(int(deps.KindLoaded))
}

func (r *reader) checkDependencies() error {
	for {
		var d deps.Dependency
		problem := "has been changed"
		switch deps.Kind(r.next()) {
		case deps.KindLoaded:
			return nil
		case deps.KindOnlyTarget:
			d, problem = deps.OnlyTarget(r.class(), r.method(), r.method()), "has other subclasses"
		case deps.KindInitialized:
			d, problem = deps.Initialized(r.class()), "is not initialised"
		case deps.KindConstant:
			d = deps.Constant(&r.class().Fields[r.next()])
		case deps.KindBody:
			d = deps.Body(r.method(), 0)
		}
		if !d.Holds() || d.Kind == deps.KindBody && d.Method.Rewritten {
			return Mismatch{d.Class.Name, problem}
		}
		r.Dependencies.AddNew(d)
	}
}

// operands says what a linked instruction names.
type operands uint8

const (
	// unlinked is the sort of the instructions that their class file settles.
	unlinked operands = iota
	// classInY has a number in X that must be the same too.
	classInY
	methodInX
	// throughPool is for those whose class is in an Entry, or whose object is in a Read.
	throughPool
)

func operandsOf(op code.Op) operands {
	switch {
	case op >= code.GetI8 && op <= code.LoadMirror, op == code.New, op == code.NewArray, op == code.ReturnGet32:
		return classInY
	case op == code.CallInterface, op == code.LoadConstant, op == code.InstanceOf, op == code.CheckCast:
		return throughPool
	case op >= code.CallStatic && op <= code.CallGet32:
		return methodInX
	}
	return unlinked
}

func (w *writer) putLinks() {
	w.put(len(w.Names))
	for _, name := range w.Names {
		w.put(w.class(name.User), w.class(name.Found))
	}
	w.put(len(w.Bodies))
	for _, body := range w.Bodies {
		w.put(w.method(body.Method))
		w.IsUnfit = w.IsUnfit || !isFirstBody(body.Method, body.Method.Body.Load())
		for _, index := range body.Used {
			switch instr := &body.Instrs[index]; operandsOf(instr.Op) {
			case classInY:
				w.put(index+1, int(instr.Op), w.class(class.At(heap.Meta(instr.Y))), int(instr.X))
			case methodInX:
				w.put(index+1, int(instr.Op), w.method(class.MethodAt(heap.Meta(instr.X))))
			case throughPool:
				w.put(index+1, int(instr.Op))
			case unlinked:
			}
		}
		w.put(0)
	}
	w.put(len(w.Entries))
	for _, entry := range w.Entries {
		w.put(w.class(entry.User), int(entry.Index), w.class(entry.Found))
	}
}

func instrOf(body *code.Body, index int) *code.Instr {
	return code.InstrAt(body.Start + heap.Meta(index*code.InstrSize))
}

func (r *reader) checkLinks() error {
	for range r.next() {
		if user, found := r.class(), r.class(); user.Loader.Find(found.Name) != found {
			return Mismatch{found.Name, "has not been loaded through the same loader"}
		}
	}
	for range r.next() {
		m := r.method()
		body := m.Body.Load()
		if !isFirstBody(m, body) {
			return Mismatch{m.Name, "has not run, or has been changed"}
		}
		for place := r.next(); place != 0; place = r.next() {
			if !r.isLinkedAlike(instrOf(body, place-1)) {
				return Mismatch{m.Name, "has an instruction that has not run, or names something else"}
			}
		}
	}
	for range r.next() {
		user, index := r.class(), uint16(r.next())
		if found, entry := r.class(), user.FirstPool.Resolved(index).Load(); entry == nil || entry.Class != found {
			return Mismatch{found.Name, "has not been resolved"}
		}
	}
	return nil
}

func (r *reader) isLinkedAlike(instr *code.Instr) bool {
	op := code.Op(r.next())
	if instr.Operation() != op {
		return false
	}
	switch operandsOf(op) {
	case classInY:
		return heap.Meta(instr.Y) == r.class().Meta && int(instr.X) == r.next()
	case methodInX:
		return heap.Meta(instr.X) == r.method().Meta
	default:
		return true
	}
}
