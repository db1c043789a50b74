package code

import (
	"math"

	"govm/gc/heap"
	cf "govm/runtime/classfile"
)

// step translates the next bytecode, and reports whether control can go on to the one after.
func (t *translator) step() bool {
	t.begin()
	bci := int(t.at - t.origin)
	if t.isPlain {
		t.gate(cf.Op(t.bytes[bci]))
	} else if t.finder != nil {
		t.finder.beforeBytecode(t)
	}
	if a, ok := localAccess(t.bytes, bci); ok {
		t.next += position(a.length)
		return t.local(a, bci)
	}
	t.next += position(cf.Length(t.bytes, bci))
	switch op := cf.Op(t.bytes[bci]); {
	case op == cf.Nop:
	case op <= cf.Ldc2W:
		t.constant(op, bci)
	case op <= cf.Sastore:
		t.element(op)
	case op <= cf.Swap:
		t.shuffle(op)
	case op <= cf.Dcmpg:
		t.arithmetic(op)
	case op <= cf.Lookupswitch || op >= cf.Ifnull:
		return t.control(op, bci)
	case op <= cf.Return:
		t.exit(op)
		return false
	case op <= cf.Putfield:
		t.field(op, bci)
	case op <= cf.Invokedynamic:
		t.call(op, bci)
	default:
		t.object(op, bci)
		return op != cf.Athrow
	}
	return true
}

func (t *translator) local(a access, bci int) bool {
	switch {
	case a.isStore():
		value := t.pop(a.width())
		t.move(t.overwrite(a.index), value)
	case a.op == cf.Iinc:
		slot := t.overwrite(a.index)
		t.emit(Instr{Op: IAddK, A: slot, B: slot, X: uint32(a.increment(t.bytes, bci))})
	case a.op == cf.Ret:
		t.settle(len(t.stack))
		t.jump(t.destination(t.at))
		return false
	default:
		t.push(operand{slot: t.locals[a.index]}, a.width())
	}
	return true
}

func (t *translator) constant(op cf.Op, bci int) {
	var value uint64
	width := 1
	switch {
	case op == cf.AconstNull:
	case op <= cf.Iconst5:
		value = uint64(int(op) - int(cf.Iconst0))
	case op <= cf.Lconst1:
		value, width = uint64(op-cf.Lconst0), 2
	case op <= cf.Fconst2:
		value = uint64(math.Float32bits(float32(op - cf.Fconst0)))
	case op <= cf.Dconst1:
		value, width = math.Float64bits(float64(op-cf.Dconst0)), 2
	case op == cf.Bipush:
		value = uint64(int8(t.bytes[bci+1]))
	case op == cf.Sipush:
		value = uint64(int16(cf.U2(t.bytes, bci+1)))
	default:
		if op == cf.Ldc2W {
			width = 2
		}
		index := cf.ConstantIndex(t.bytes, bci)
		if tag := t.pool.Tag(index); tag < cf.TagInteger || tag > cf.TagDouble {
			t.emit(Instr{A: t.result(width)})
			return
		}
		value = t.pool.Bits(index)
	}
	t.push(operand{value: value}, width)
}

func (t *translator) element(op cf.Op) {
	width := 1
	if op == cf.Laload || op == cf.Daload || op == cf.Lastore || op == cf.Dastore {
		width = 2
	}
	var instr Instr
	if op >= cf.Iastore {
		instr.Op = [...]Op{Store32, Store64, Store32, Store64, StoreRef, Store8, Store16, Store16}[op-cf.Iastore]
		instr.A = t.popSlot(width)
		instr.C = t.popSlot(1)
		instr.B = t.popSlot(1)
	} else {
		instr.Op = [...]Op{Load32, Load64, Load32, Load64, Load32, LoadI8, LoadU16, LoadI16}[op-cf.Iaload]
		if op == cf.Aaload && heap.Phase.ChecksLoads() {
			instr.Op = LoadHealed
		}
		instr.C = t.popSlot(1)
		instr.B = t.popSlot(1)
		instr.A = t.result(width)
	}
	t.emit(instr)
}

func (t *translator) shuffle(op cf.Op) {
	switch op {
	case cf.Pop:
		t.pop(1)
	case cf.Pop2:
		t.pop(2)
	case cf.Swap:
		t.duplicate(1, 1)
		t.pop(1)
	default:
		t.duplicate(duplication(op))
	}
}

func (t *translator) field(op cf.Op, bci int) {
	width := cf.Slots(descriptorAt(t.pool, t.bytes, bci))
	var instr Instr
	switch op {
	case cf.Getstatic:
		instr.A = t.result(width)
	case cf.Putstatic:
		instr.A = t.popSlot(width)
	case cf.Getfield:
		instr.B, instr.A = t.popSlot(1), t.result(width)
	default:
		instr.A, instr.B = t.popSlot(width), t.popSlot(1)
	}
	t.emit(instr)
}

func (t *translator) call(op cf.Op, bci int) {
	descriptor := descriptorAt(t.pool, t.bytes, bci)
	var depths [256]uint8 // of each argument, above the first
	count, width := 0, 0
	if op != cf.Invokestatic && op != cf.Invokedynamic {
		count, width = 1, 1
	}
	for parameter := range cf.Params(descriptor) {
		depths[count] = uint8(width)
		count, width = count+1, width+cf.Slots(parameter)
	}
	bottom := len(t.stack) - width
	var args [256]Slot
	for i, depth := range depths[:count] {
		if t.stack[bottom+int(depth)].isConstant() {
			t.materialize(bottom + int(depth))
		}
		args[i] = t.stack[bottom+int(depth)].slot
	}
	t.stack = t.stack[:bottom]
	result := t.result(cf.Slots(cf.Result(descriptor)))

	t.probe(Calling, 0, operand{})
	room := count
	if t.mayTakeAppendix(op, bci) {
		t.linked = append(t.linked, len(t.instrs))
		room++
	}
	t.calls = append(t.calls, len(t.instrs))
	t.emit(Instr{N: uint8(count)})
	instr := t.emitTable(InstrSize+2*max(0, room-inlineArgs), true)
	for i, slot := range args[:count] {
		*instr.Arg(i) = slot
	}
	*instr.Link() = Link{Next: heap.Meta(len(t.instrs) * InstrSize), Result: result}
	if t.Probes != nil {
		t.probeResumption()
	}
}

// mayTakeAppendix reports whether the call can become a CallLinked, which has one more argument.
func (t *translator) mayTakeAppendix(op cf.Op, bci int) bool {
	if op != cf.Invokevirtual && op != cf.Invokespecial {
		return op == cf.Invokedynamic
	}
	owner, _, _ := t.pool.Member(cf.ConstantIndex(t.bytes, bci))
	return HasPolymorphicMethods(t.pool.Text(owner))
}

// HasPolymorphicMethods reports whether the named class declares signature-polymorphic methods.
func HasPolymorphicMethods(class string) bool {
	return class == "java/lang/invoke/MethodHandle" || class == "java/lang/invoke/VarHandle"
}

func (t *translator) object(op cf.Op, bci int) {
	switch op {
	case cf.New:
		t.emit(Instr{A: t.result(1)})
	case cf.Newarray, cf.Anewarray, cf.Instanceof, cf.Checkcast:
		t.emit(Instr{B: t.popSlot(1), A: t.result(1)})
	case cf.Arraylength:
		t.emit(Instr{Op: ArrayLength, B: t.popSlot(1), A: t.result(1)})
	case cf.Athrow:
		t.emit(Instr{Op: Throw, B: t.popSlot(1)})
	case cf.Monitorenter:
		t.emit(Instr{Op: Lock, B: t.popSlot(1)})
	case cf.Monitorexit:
		t.emit(Instr{Op: Unlock, B: t.popSlot(1)})
	default:
		dimensions := int(t.bytes[bci+3])
		t.settle(len(t.stack))
		t.emit(Instr{Op: MultiArray, N: uint8(dimensions), B: t.pop(dimensions).slot, A: t.result(1)})
	}
}

func (t *translator) exit(op cf.Op) {
	instr, returned := Instr{Op: ReturnVoid}, operand{}
	if result := cf.Result(t.method.Descriptor); op != cf.Return {
		width := cf.Slots(result)
		shift, mask := narrowing(result[0])
		returned = t.stack[len(t.stack)-width]
		if value := returned; value.isConstant() {
			if op == cf.Ireturn {
				value.value = uint64(int32(value.value)<<shift>>shift) & uint64(mask)
			}
			instr = Instr{Op: ReturnK, X: uint32(value.value), Y: uint32(value.value >> 32)}
		} else if shift != 0 || mask != math.MaxUint32 {
			instr = Instr{Op: ReturnNarrow, N: shift, B: value.slot, X: mask}
		} else {
			instr = Instr{Op: Return, B: value.slot}
		}
	}
	if t.method.Flags.Has(cf.Synchronized) {
		t.emit(Instr{Op: UnlockMethod})
	}
	if t.locks {
		t.emit(Instr{Op: CheckLocks})
	}
	t.probe(Returning, 0, returned)
	t.emit(instr)
}

// narrowing says how an int becomes a value of the given type: sign-extend what shift leaves, then mask.
func narrowing(kind byte) (shift uint8, mask uint32) {
	switch kind {
	case 'Z':
		return 0, 1
	case 'C':
		return 0, math.MaxUint16
	case 'B':
		return 24, math.MaxUint32
	case 'S':
		return 16, math.MaxUint32
	}
	return 0, math.MaxUint32
}
