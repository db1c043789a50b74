package verify

import (
	"math"
	"slices"

	"govm/runtime/classfile"
)

// typeCheck verifies the current method against its stack map (JVMS 4.10.1).
func (v *verifier) typeCheck() {
	code := v.code.Bytes
	v.readHandlers()
	for variable := range v.file.LocalVariables(&v.code) {
		v.checkBoundary(variable.Start, "Illegal local variable table start_pc %d", "")
		if !v.starts[variable.Start+variable.Length] {
			v.malformed("Illegal local variable table length %d", variable.Length)
		}
	}
	v.readStackMap()
	ahead, reachable := v.declared, true
	for bci := 0; bci < len(code); bci += classfile.Length(code, bci) {
		v.bci = bci
		if len(ahead) > 0 && ahead[0].bci == bci {
			if reachable && !v.matches(&v.frame, &ahead[0].frame) {
				v.rejectf("Instruction type does not match stack map")
			}
			v.load(&ahead[0].frame)
			ahead = ahead[1:]
		} else if !reachable {
			v.rejectf("Expecting a stack map frame")
		}
		op, local := classfile.Local(code, bci)
		v.checkOperands(op)
		v.step(op, local)
		for target := range classfile.Targets(code, bci) {
			v.checkJump(target)
		}
		reachable = op.FallsThrough()
	}
	if reachable {
		v.rejectf("Control flow falls through code end")
	}
}

func (v *verifier) checkJump(target int) {
	switch declared := v.declaredAt(target); {
	case target < -math.MaxUint16 || target > math.MaxUint16:
		v.rejectf("Illegal target of jump or branch (bci %d + offset %d)", v.bci, target-v.bci)
	case declared == nil:
		v.rejectf("Expecting a stackmap frame at branch target %d", target)
	case !v.matches(&v.frame, declared):
		v.rejectf("Inconsistent stackmap frames at branch target %d", target)
	}
}

func (v *verifier) declaredAt(bci int) *frame {
	i, found := slices.BinarySearchFunc(v.declared, bci, func(d declaredFrame, bci int) int { return d.bci - bci })
	if !found {
		return nil
	}
	return &v.declared[i].frame
}

// matches reports whether control may pass from one frame to a declared one.
func (v *verifier) matches(from, to *frame) bool {
	if len(from.stack) != len(to.stack) {
		return false
	}
	for i, t := range to.locals {
		if !v.assignable(from.local(i), t) {
			return false
		}
	}
	for i, t := range to.stack {
		if !v.assignable(from.stack[i], t) {
			return false
		}
	}
	return to.thisUninit || !from.thisUninit
}
