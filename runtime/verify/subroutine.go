package verify

import (
	"slices"

	"govm/runtime/classfile"
)

// A subroutine is analysed once for all its callers (JVMS 4.10.2.5). Each frame in it records which locals
// have been used since the jsr. On return those take their types from the ret, and the rest from the caller.

// call is a subroutine that control is in. Frames share their slices of calls, so those are never changed.
type call struct {
	entry int
	used  localSet
}

// localSet has a bit for each local, and no zero bytes at its end, so that equal sets compare equal.
type localSet string

func (s localSet) has(local int) bool { return local/8 < len(s) && s[local/8]>>(local%8)&1 != 0 }

func only(local int) localSet { return localSet(append(make([]byte, local/8), 1<<(local%8))) }

func (v *verifier) either(a, b localSet) localSet {
	if len(a) < len(b) {
		a, b = b, a
	}
	both := []byte(a)
	for i := range len(b) {
		both[i] |= b[i]
	}
	if string(both) == string(a) {
		return a
	}
	v.spend(len(both) / 8)
	return localSet(both)
}

func isJsr(op classfile.Op) bool { return op == classfile.Jsr || op == classfile.JsrW }

func findCall(calls []call, entry int) int {
	return slices.IndexFunc(calls, func(c call) bool { return c.entry == entry })
}

// touch notes the use of a local.
func (v *verifier) touch(local int) {
	if len(v.calls) > 0 {
		v.touchInSubroutine(local)
	}
}

func (v *verifier) touchInSubroutine(local int) {
	if slices.ContainsFunc(v.calls, func(c call) bool { return !c.used.has(local) }) {
		v.calls = slices.Clone(v.calls)
		for i, c := range v.calls {
			v.calls[i].used = v.either(c.used, only(local))
		}
		v.localsVersion++
	}
}

// mergeCalls keeps the subroutines that control is in on both paths.
func (v *verifier) mergeCalls(old, added []call) (merged []call) {
	for _, c := range old {
		if i := findCall(added, c.entry); i >= 0 {
			merged = append(merged, call{c.entry, v.either(c.used, added[i].used)})
			added = added[i+1:]
		}
	}
	return merged
}

func (v *verifier) stepSubroutine(op classfile.Op, local int) {
	switch {
	case !v.inferring:
		v.rejectf("Bad instruction: %x", uint8(op))
	case op == classfile.Ret:
		if v.local(local).kind() != returnAddress {
			v.rejectRead(local, returnAddress)
		}
		v.touch(local)
	default:
		for entry := range classfile.Targets(v.code.Bytes, v.bci) {
			v.push(returnAddress.with(entry))
		}
	}
}

// forgetNew keeps uninitialised objects from passing into or out of a subroutine.
func (v *verifier) forgetNew() {
	for _, slots := range [...][]vtype{v.locals, v.stack} {
		for i, t := range slots {
			if t.kind() == uninit {
				slots[i] = top
			}
		}
	}
}

// enterSubroutine follows the current jsr, which has pushed its return address.
func (v *verifier) enterSubroutine() {
	entry := v.stack[len(v.stack)-1].index()
	if findCall(v.calls, entry) >= 0 {
		v.rejectf("Recursive call to jsr entry")
	}
	v.forgetNew()
	v.calls = append(slices.Clip(v.calls), call{entry: entry})
	v.spend(len(v.calls))
	v.flow(&v.frame, entry)
	if exit := v.blocks[entry].exit; exit != nil {
		exit.dirty = true // it must return to this caller too
	}
}

// leaveSubroutine follows the current ret, which ends the given block, to every caller reached so far.
func (v *verifier) leaveSubroutine(entry int, exit *block) {
	b, depth := v.blocks[entry], findCall(v.calls, entry)
	if b.exit != nil && b.exit != exit {
		v.rejectf("Multiple returns to single jsr")
	}
	if depth < 0 {
		v.rejectf("Illegal return from subroutine")
	}
	b.exit = exit
	v.forgetNew()
	resumed := frame{stack: v.stack, thisUninit: v.thisUninit, calls: v.calls[:depth]}
	for _, jsr := range b.callers {
		caller := v.blocks[jsr]
		if !caller.reached {
			continue
		}
		resumed.locals = zeroed(resumed.locals, max(len(caller.locals), len(v.locals)))
		for i := range resumed.locals {
			resumed.locals[i] = caller.local(i)
			if v.calls[depth].used.has(i) {
				resumed.locals[i] = v.local(i)
			}
		}
		v.flow(&resumed, v.after(jsr))
	}
}
