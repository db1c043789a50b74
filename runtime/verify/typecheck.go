package verify

import (
	"fmt"
	"math"
	"slices"

	"govm/runtime/classfile"
)

// Type checking is one pass in bytecode order, with no merging. Wherever the StackMapTable declares a frame, the
// current frame must be assignable to it and is then replaced by it. Every branch target, every handler and every
// instruction that the one before cannot fall into must have a declared frame.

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
		v.bci, v.depth = bci, len(v.stack)
		if len(ahead) > 0 && ahead[0].bci == bci {
			if reachable && !v.matches(&v.frame, &ahead[0].frame) {
				v.reject(v.mismatch(v.stack, &ahead[0]), "Instruction type does not match stack map", "")
			}
			v.load(&ahead[0].frame)
			v.depth = len(v.stack)
			ahead = ahead[1:]
		} else if !reachable {
			why := v.missingFrame()
			if len(ahead) == 0 {
				why = v.badBytecode()
			}
			v.reject(why, "Expecting a stack map frame", "")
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
		v.bci = len(code)
		v.rejectf("Control flow falls through code end")
	}
}

func (v *verifier) checkJump(target int) {
	switch declared := v.declaredAt(target); {
	case target < -math.MaxUint16 || target > math.MaxUint16:
		message := fmt.Sprintf("Illegal target of jump or branch (bci %d + offset %d)", v.bci, target-v.bci)
		v.reject(badFrame(v.shownFrame()), message, "")
	case declared == nil:
		v.rejectMissingFrame(target)
	case !v.matches(&v.frame, &declared.frame):
		message := fmt.Sprint("Inconsistent stackmap frames at branch target ", target)
		v.reject(v.mismatch(v.stack, declared), message, "")
	}
}

// checkHandler checks that an exception may leave the current instruction in the given frame.
func (v *verifier) checkHandler(thrown *frame, target int) {
	switch declared := v.declaredAt(target); {
	case declared == nil:
		v.rejectMissingFrame(target)
	case !v.matches(thrown, &declared.frame):
		why := v.mismatch(thrown.stack, declared)
		why.current.stack = slices.Clone(thrown.stack)
		v.reject(why, fmt.Sprint("Stack map does not match the one at exception handler ", target), "")
	}
}

func (v *verifier) rejectMissingFrame(target int) {
	v.reject(v.missingFrame(), fmt.Sprint("Expecting a stackmap frame at branch target ", target), "")
}

func (v *verifier) declaredAt(bci int) *declaredFrame {
	i, found := slices.BinarySearchFunc(v.declared, bci, func(d declaredFrame, bci int) int { return d.bci - bci })
	if !found {
		return nil
	}
	return &v.declared[i]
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
