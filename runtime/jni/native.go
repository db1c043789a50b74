package jni

import (
	"govm/runtime/cc"
	"govm/runtime/env"
)

// Call runs the top frame's native, which has the given number.
func (*Service) Call(t *env.Thread, id uint32) env.Value {
	entry := methodIDs.get(uintptr(id))
	f := entry.native.Load()
	if f == nil {
		f = entry.bind(t, link(t, entry.target.Load()))
	}
	e := Of(t)
	e.frame.Prepare(&entry.signature)
	e.passArguments(entry)
	if f.brief {
		e.frame.CallBrief(f.address)
		if entry.result == 'V' {
			return env.Void
		}
		return e.value(entry.result, e.resultBits(entry.result))
	}
	return e.callInSafeRegion(entry, f)
}

func (e *Env) callInSafeRegion(entry *method, f *function) env.Value {
	var outer callState
	e.begin(&outer)
	e.Thread.EnterSafe()
	e.frame.Call(f.address)
	return e.returnFromC(entry.result, &outer)
}

// returnFromC leaves the safe region, and ends a call whose result is of the given type.
func (e *Env) returnFromC(letter byte, outer *callState) env.Value {
	e.Thread.LeaveSafe()
	result := env.Void
	if e.pending == 0 { // or else it may be anything
		if e.Thread.VM.CheckJNI && letter == 'L' {
			e.checkReference(Object(e.frame.IntResult[0]))
		}
		result = e.value(letter, e.resultBits(letter))
	}
	e.end(outer)
	return result
}

func (e *Env) passArguments(entry *method) {
	frame, args := &e.frame, env.ArgsOf(e.Thread.FP)
	frame.Int[0] = uint64(e.Pointer())
	first := 0
	frame.Int[1] = uint64(entry.staticOwner)
	if entry.staticOwner == 0 {
		frame.Int[1] = uint64(objectAt(args.Handle(0).Slot, argumentKind))
		first = 1
	}
	for i, place := range entry.signature.Places[2:] {
		bits := uint64(args.Value(first + i))
		switch entry.parameters[i] {
		case 'J', 'D':
		case 'L':
			bits = 0
			if root := args.Handle(first + i); !root.IsNull() {
				bits = uint64(objectAt(root.Slot, argumentKind))
			}
		default:
			bits = uint64(int32(bits))
		}
		frame.Set(place, bits)
	}
}

func (e *Env) resultBits(letter byte) uint64 {
	if kindOf(letter) == cc.Floating {
		return e.frame.FloatResult[0]
	}
	return e.frame.IntResult[0]
}

// value converts what C has passed, of which only the low bits count.
func (e *Env) value(letter byte, bits uint64) env.Value {
	if letter == 'L' {
		return env.Ref(e.Ref(Object(bits)))
	}
	return primitive(letter, bits)
}

func primitive(letter byte, bits uint64) env.Value {
	switch letter {
	case 'Z':
		return env.Bool(uint8(bits) != 0)
	case 'B':
		return env.Int(int8(bits))
	case 'C':
		return env.Int(uint16(bits))
	case 'S':
		return env.Int(int16(bits))
	case 'I', 'F':
		return env.Int(int32(bits))
	}
	return env.Value(bits)
}

// bits converts a value for C.
func (e *Env) bits(letter byte, v env.Value) uint64 {
	if letter == 'L' {
		return uint64(e.Local(v.Ref()))
	}
	return uint64(v)
}
