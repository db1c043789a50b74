package interp

import (
	"math"
	"sync/atomic"
	"unsafe"

	"govm/gc/heap"
	"govm/runtime/code"
	"govm/runtime/meta"
	"govm/runtime/thread"
)

// Run interprets from t's PC and FP, and leaves them at the instruction that it cannot complete.
//
// It is one long function because any call in it would make Go spill its state. Go stops inlining into a function
// of 5,000 syntax nodes, so the cases must stay terse; a test checks the outcome. The shared endings after the
// switch take their inputs in the variables declared at the top, and a jump lands one instruction early.
//
// A line that only assigns the result of an inlined call costs a NOP, which marks that call for tracebacks. So the hot
// cases load a reference as *v.fp.Ref(slot), where the load is the line's own instruction.
func Run(t *thread.Thread) (exit Exit) {
	m := heap.Base()
	v := cursor{(*code.Instr)(m.Meta(t.PC - code.InstrSize)), t.FP}
	var (
		value    uint64
		object   heap.Ref
		callee   heap.Meta
		place    unsafe.Pointer
		distance int32
	)
next:
	v.Instr = v.Add(code.InstrSize)
	switch v.Operation() {
	case code.Move:
		v.set(v.bitsB())
		goto next
	case code.Move2:
		v.set(v.bitsB())
		*word(v.fp, v.C) = *word(v.fp, code.Slot(v.X))
		goto next
	case code.Const:
		v.set(v.Wide())
		goto next

	case code.IAdd:
		v.setInt(v.intB() + v.intC())
		goto next
	case code.ISub:
		v.setInt(v.intB() - v.intC())
		goto next
	case code.IMul:
		v.setInt(v.intB() * v.intC())
		goto next
	case code.IAnd:
		v.setInt(v.intB() & v.intC())
		goto next
	case code.IOr:
		v.setInt(v.intB() | v.intC())
		goto next
	case code.IXor:
		v.setInt(v.intB() ^ v.intC())
		goto next
	case code.IDiv:
		divisor := v.intC()
		if divisor == 0 {
			goto divideByZero
		}
		v.setInt(v.intB() / divisor)
		goto next
	case code.IRem:
		divisor := v.intC()
		if divisor == 0 {
			goto divideByZero
		}
		v.setInt(v.intB() % divisor)
		goto next
	case code.IShl:
		v.setInt(v.intB() << (v.intC() & 31))
		goto next
	case code.IShr:
		v.setInt(v.intB() >> (v.intC() & 31))
		goto next
	case code.IUshr:
		v.set(uint64(v.uintB() >> (v.intC() & 31)))
		goto next
	case code.INeg:
		v.setInt(-v.intB())
		goto next
	case code.IAddK:
		v.set(uint64(v.uintB() + v.X))
		goto next
	case code.IMulK:
		v.set(uint64(v.uintB() * v.X))
		goto next
	case code.IAndK:
		v.set(uint64(v.uintB() & v.X))
		goto next
	case code.IOrK:
		v.set(uint64(v.uintB() | v.X))
		goto next
	case code.IXorK:
		v.set(uint64(v.uintB() ^ v.X))
		goto next
	case code.IDivK:
		v.setInt(quotient(v.intB(), v.Instr))
		goto next
	case code.IRemK:
		n := v.intB()
		v.setInt(n - quotient(n, v.Instr)*int32(v.X))
		goto next
	case code.IShlK:
		v.setInt(v.intB() << (v.X & 31))
		goto next
	case code.IShrK:
		v.setInt(v.intB() >> (v.X & 31))
		goto next
	case code.IUshrK:
		v.set(uint64(v.uintB() >> (v.X & 31)))
		goto next

	case code.LAdd:
		v.set(v.bitsB() + v.bitsC())
		goto next
	case code.LSub:
		v.set(v.bitsB() - v.bitsC())
		goto next
	case code.LMul:
		v.set(v.bitsB() * v.bitsC())
		goto next
	case code.LAnd:
		v.set(v.bitsB() & v.bitsC())
		goto next
	case code.LOr:
		v.set(v.bitsB() | v.bitsC())
		goto next
	case code.LXor:
		v.set(v.bitsB() ^ v.bitsC())
		goto next
	case code.LDiv:
		divisor := v.longC()
		if divisor == 0 {
			goto divideByZero
		}
		v.set(uint64(v.longB() / divisor))
		goto next
	case code.LRem:
		divisor := v.longC()
		if divisor == 0 {
			goto divideByZero
		}
		v.set(uint64(v.longB() % divisor))
		goto next
	case code.LShl:
		v.set(v.bitsB() << (v.intC() & 63))
		goto next
	case code.LShr:
		v.set(uint64(v.longB() >> (v.intC() & 63)))
		goto next
	case code.LUshr:
		v.set(v.bitsB() >> (v.intC() & 63))
		goto next
	case code.LShlK:
		v.set(v.bitsB() << (v.X & 63))
		goto next
	case code.LShrK:
		v.set(uint64(v.longB() >> (v.X & 63)))
		goto next
	case code.LUshrK:
		v.set(v.bitsB() >> (v.X & 63))
		goto next
	case code.LNeg:
		v.set(-v.bitsB())
		goto next
	case code.LAddK:
		v.set(v.bitsB() + v.Wide())
		goto next
	case code.LMulK:
		v.set(v.bitsB() * v.Wide())
		goto next
	case code.LAndK:
		v.set(v.bitsB() & v.Wide())
		goto next
	case code.LOrK:
		v.set(v.bitsB() | v.Wide())
		goto next
	case code.LXorK:
		v.set(v.bitsB() ^ v.Wide())
		goto next

	case code.FAdd:
		v.setFloat(v.floatB() + v.floatC())
		goto next
	case code.FSub:
		v.setFloat(v.floatB() - v.floatC())
		goto next
	case code.FMul:
		v.setFloat(v.floatB() * v.floatC())
		goto next
	case code.FDiv:
		v.setFloat(v.floatB() / v.floatC())
		goto next
	case code.FMulK:
		v.setFloat(v.floatB() * math.Float32frombits(v.X))
		goto next
	case code.DAdd:
		v.setDouble(v.doubleB() + v.doubleC())
		goto next
	case code.DSub:
		v.setDouble(v.doubleB() - v.doubleC())
		goto next
	case code.DMul:
		v.setDouble(v.doubleB() * v.doubleC())
		goto next
	case code.DDiv:
		v.setDouble(v.doubleB() / v.doubleC())
		goto next
	case code.DAddK:
		v.setDouble(v.doubleB() + math.Float64frombits(v.Wide()))
		goto next
	case code.DMulK:
		v.setDouble(v.doubleB() * math.Float64frombits(v.Wide()))
		goto next

	case code.I2L:
		v.set(uint64(v.intB()))
		goto next
	case code.I2F:
		v.setFloat(float32(v.intB()))
		goto next
	case code.I2D:
		v.setDouble(float64(v.intB()))
		goto next
	case code.L2F:
		v.setFloat(float32(v.longB()))
		goto next
	case code.L2D:
		v.setDouble(float64(v.longB()))
		goto next
	case code.F2I:
		v.setInt(toInt(float64(v.floatB())))
		goto next
	case code.F2L:
		v.set(uint64(toLong(float64(v.floatB()))))
		goto next
	case code.F2D:
		v.setDouble(float64(v.floatB()))
		goto next
	case code.D2I:
		v.setInt(toInt(v.doubleB()))
		goto next
	case code.D2L:
		v.set(uint64(toLong(v.doubleB())))
		goto next
	case code.D2F:
		v.setFloat(float32(v.doubleB()))
		goto next
	case code.I2B:
		v.set(uint64(int8(v.intB())))
		goto next
	case code.I2S:
		v.set(uint64(int16(v.intB())))
		goto next
	case code.LCmp:
		v.set(ofBool(v.longB() > v.longC()) - ofBool(v.longB() < v.longC()))
		goto next
	case code.FCmp:
		v.set(compare(float64(v.floatB()), float64(v.floatC()), v.X))
		goto next
	case code.DCmp:
		v.set(compare(v.doubleB(), v.doubleC(), v.X))
		goto next

	case code.Goto:
		distance = int32(v.X)
		goto jump
	case code.IfEq:
		if v.intA() == v.intB() {
			goto taken
		}
		goto passed
	case code.IfNe:
		if v.intA() != v.intB() {
			goto taken
		}
		goto passed
	case code.IfLt:
		if v.intA() < v.intB() {
			goto taken
		}
		goto passed
	case code.IfGe:
		if v.intA() >= v.intB() {
			goto taken
		}
		goto passed
	case code.IfEqK:
		if v.intA() == int32(v.Y) {
			goto taken
		}
		goto passed
	case code.IfNeK:
		if v.intA() != int32(v.Y) {
			goto taken
		}
		goto passed
	case code.IfLtK:
		if v.intA() < int32(v.Y) {
			goto taken
		}
		goto passed
	case code.IfGeK:
		if v.intA() >= int32(v.Y) {
			goto taken
		}
		goto passed
	case code.LIfEq:
		if v.longA() == v.longB() {
			goto taken
		}
		goto passed
	case code.LIfNe:
		if v.longA() != v.longB() {
			goto taken
		}
		goto passed
	case code.LIfLt:
		if v.longA() < v.longB() {
			goto taken
		}
		goto passed
	case code.LIfGe:
		if v.longA() >= v.longB() {
			goto taken
		}
		goto passed
	case code.LIfEqK:
		if v.longA() == int64(int32(v.Y)) {
			goto taken
		}
		goto passed
	case code.LIfNeK:
		if v.longA() != int64(int32(v.Y)) {
			goto taken
		}
		goto passed
	case code.LIfLtK:
		if v.longA() < int64(int32(v.Y)) {
			goto taken
		}
		goto passed
	case code.LIfGeK:
		if v.longA() >= int64(int32(v.Y)) {
			goto taken
		}
		goto passed
	case code.DIfLt:
		if v.doubleA() < v.doubleB() {
			goto taken
		}
		goto passed
	case code.DIfNotLt:
		if !(v.doubleA() < v.doubleB()) {
			goto taken
		}
		goto passed
	case code.DIfLe:
		if v.doubleA() <= v.doubleB() {
			goto taken
		}
		goto passed
	case code.DIfNotLe:
		if !(v.doubleA() <= v.doubleB()) {
			goto taken
		}
		goto passed
	case code.IfLtLength:
		object = *v.fp.Ref(v.B)
		if object == 0 {
			goto nullPointer
		}
		if v.intA() < int32(length(m, object)) {
			goto taken
		}
		goto passed
	case code.IfGeLength:
		object = *v.fp.Ref(v.B)
		if object == 0 {
			goto nullPointer
		}
		if v.intA() >= int32(length(m, object)) {
			goto taken
		}
		goto passed
	case code.StepIfLt:
		i := v.intA() + int32(int8(v.N))
		v.setInt(i)
		if i < v.intB() {
			goto taken
		}
		goto passed
	case code.StepIfLtK:
		i := v.intA() + int32(int8(v.N))
		v.setInt(i)
		if i < int32(v.Y) {
			goto taken
		}
		goto passed
	case code.StepIfGeK:
		i := v.intA() + int32(int8(v.N))
		v.setInt(i)
		if i >= int32(v.Y) {
			goto taken
		}
		goto passed
	case code.StepIfLtLength:
		i := v.intA() + int32(int8(v.N))
		v.setInt(i)
		object = *v.fp.Ref(v.B)
		if object == 0 { // the loop's own test, just before its body, throws
			v.Instr = v.jump(int32(v.X) - code.InstrSize)
			goto next
		}
		if i < int32(length(m, object)) {
			goto taken
		}
		goto passed
	case code.TableSwitch:
		index := uintptr(v.uintB()-v.Y) + 1
		if index > uintptr(v.X) {
			index = 0
		}
		distance = *v.Case(index)
		goto jump
	case code.LookupSwitch:
		key := v.intB()
		low, high := uintptr(0), uintptr(v.X)
		found := uintptr(0)
		for low < high {
			middle := (low + high) / 2
			if candidate := *v.Case(2*middle + 1); candidate < key {
				low = middle + 1
			} else if candidate == key {
				found = 2*middle + 2
				break
			} else {
				high = middle
			}
		}
		distance = *v.Case(found)
		goto jump

	case code.ArrayLength:
		object = *v.fp.Ref(v.B)
		if object == 0 {
			goto nullPointer
		}
		v.set(uint64(length(m, object)))
		goto next
	case code.LoadI8:
		array, index := v.refB(), v.uintC()
		if array == 0 || index >= length(m, array) {
			goto badElement
		}
		v.set(uint64(*(*int8)(element(m, array, index, 1))))
		goto next
	case code.LoadU16:
		array, index := v.refB(), v.uintC()
		if array == 0 || index >= length(m, array) {
			goto badElement
		}
		v.set(uint64(*(*uint16)(element(m, array, index, 2))))
		goto next
	case code.LoadI16:
		array, index := v.refB(), v.uintC()
		if array == 0 || index >= length(m, array) {
			goto badElement
		}
		v.set(uint64(*(*int16)(element(m, array, index, 2))))
		goto next
	case code.Load32:
		array, index := v.refB(), v.uintC()
		if array == 0 || index >= length(m, array) {
			goto badElement
		}
		v.set(uint64(*(*uint32)(element(m, array, index, 4))))
		goto next
	case code.Load64:
		array, index := v.refB(), v.uintC()
		if array == 0 || index >= length(m, array) {
			goto badElement
		}
		v.set(*(*uint64)(element(m, array, index, 8)))
		goto next
	case code.LoadHealed:
		array, index := v.refB(), v.uintC()
		if array == 0 || index >= length(m, array) {
			goto badElement
		}
		place = element(m, array, index, heap.RefSize)
		goto loadHealed
	case code.Store8:
		array, index := v.refB(), v.uintC()
		if array == 0 || index >= length(m, array) {
			goto badElement
		}
		*(*uint8)(element(m, array, index, 1)) = uint8(v.uintA()) & classOf(m, array).ElementMask
		goto next
	case code.Store16:
		array, index := v.refB(), v.uintC()
		if array == 0 || index >= length(m, array) {
			goto badElement
		}
		*(*uint16)(element(m, array, index, 2)) = uint16(v.uintA())
		goto next
	case code.Store32:
		array, index := v.refB(), v.uintC()
		if array == 0 || index >= length(m, array) {
			goto badElement
		}
		*(*uint32)(element(m, array, index, 4)) = v.uintA()
		goto next
	case code.Store64:
		array, index := v.refB(), v.uintC()
		if array == 0 || index >= length(m, array) {
			goto badElement
		}
		*(*uint64)(element(m, array, index, 8)) = v.bitsA()
		goto next
	case code.StoreRef:
		array, index := v.refB(), v.uintC()
		if array == 0 || index >= length(m, array) {
			goto badElement
		}
		object = *v.fp.Ref(v.A)
		if object != 0 {
			if wanted := class(m, uint32(classOf(m, array).Element)); !classOf(m, object).Is(wanted.Key, wanted.Depth) {
				goto leave
			}
		}
		place = element(m, array, index, heap.RefSize)
		goto storeRef

	case code.GetI8:
		object = *v.fp.Ref(v.B)
		if object == 0 {
			goto nullPointer
		}
		v.set(uint64(*(*int8)(v.field(m, object))))
		goto loaded
	case code.GetU16:
		object = *v.fp.Ref(v.B)
		if object == 0 {
			goto nullPointer
		}
		v.set(uint64(*(*uint16)(v.field(m, object))))
		goto loaded
	case code.GetI16:
		object = *v.fp.Ref(v.B)
		if object == 0 {
			goto nullPointer
		}
		v.set(uint64(*(*int16)(v.field(m, object))))
		goto loaded
	case code.Get32:
		object = *v.fp.Ref(v.B)
		if object == 0 {
			goto nullPointer
		}
		v.set(uint64(*(*uint32)(v.field(m, object))))
		goto loaded
	case code.Get64:
		object = *v.fp.Ref(v.B)
		if object == 0 {
			goto nullPointer
		}
		v.set(*(*uint64)(v.field(m, object)))
		goto loaded
	case code.GetHealed:
		object = *v.fp.Ref(v.B)
		if object == 0 {
			goto nullPointer
		}
		place = v.field(m, object)
		goto loadHealed
	case code.Put8:
		object = *v.fp.Ref(v.B)
		if object == 0 {
			goto nullPointer
		}
		v.release(t)
		*(*uint8)(v.field(m, object)) = uint8(v.uintA()) & code.ByteMask(v.N)
		goto stored
	case code.Put16:
		object = *v.fp.Ref(v.B)
		if object == 0 {
			goto nullPointer
		}
		v.release(t)
		*(*uint16)(v.field(m, object)) = uint16(v.uintA())
		goto stored
	case code.Put32:
		object = *v.fp.Ref(v.B)
		if object == 0 {
			goto nullPointer
		}
		v.release(t)
		*(*uint32)(v.field(m, object)) = v.uintA()
		goto stored
	case code.Put64:
		object = *v.fp.Ref(v.B)
		if object == 0 {
			goto nullPointer
		}
		v.release(t)
		*(*uint64)(v.field(m, object)) = v.bitsA()
		goto stored
	case code.PutRef:
		object = *v.fp.Ref(v.B)
		if object == 0 {
			goto nullPointer
		}
		place, object = v.field(m, object), v.refA()
		goto storeRef
	case code.GetStatic32:
		v.set(uint64(*(*uint32)(v.static(m))))
		goto loaded
	case code.GetStatic64:
		v.set(*(*uint64)(v.static(m)))
		goto loaded
	case code.GetStaticI8:
		v.set(uint64(*(*int8)(v.static(m))))
		goto loaded
	case code.GetStaticU16:
		v.set(uint64(*(*uint16)(v.static(m))))
		goto loaded
	case code.GetStaticI16:
		v.set(uint64(*(*int16)(v.static(m))))
		goto loaded
	case code.GetStaticHealed:
		place = v.static(m)
		goto loadHealed
	case code.PutStatic8:
		v.release(t)
		*(*uint8)(v.static(m)) = uint8(v.uintA()) & code.ByteMask(v.N)
		goto stored
	case code.PutStatic16:
		v.release(t)
		*(*uint16)(v.static(m)) = uint16(v.uintA())
		goto stored
	case code.PutStatic32:
		v.release(t)
		*(*uint32)(v.static(m)) = v.uintA()
		goto stored
	case code.PutStatic64:
		v.release(t)
		*(*uint64)(v.static(m)) = v.bitsA()
		goto stored
	case code.PutStaticRef:
		place, object = v.static(m), v.refA()
		goto storeRef

	case code.LoadMirror:
		v.set(uint64(class(m, v.Y).Mirror))
		goto next
	case code.LoadConstant:
		object = follow(m, follow(m, class(m, v.Y).Mirror, Layout.Constants), heap.ElementOffset(int(v.X)))
		if object == 0 {
			goto leave
		}
		v.set(uint64(object))
		goto next
	case code.New:
		at := t.TryAllocate(uintptr(v.X))
		if at == 0 {
			goto leave
		}
		*(*uint64)(m.Pointer(at + heap.ClassOffset)) = uint64(v.Y)
		v.set(uint64(at.Ref()))
		goto next
	case code.NewArray:
		count := v.intB()
		if count < 0 {
			goto leave
		}
		at := t.TryAllocate(heap.ArraySize(int(count), v.N))
		if at == 0 {
			goto leave
		}
		*(*uint64)(m.Pointer(at + heap.ClassOffset)) = uint64(count)<<32 | uint64(v.Y)
		v.set(uint64(at.Ref()))
		goto next
	case code.InstanceOf:
		object = *v.fp.Ref(v.B)
		v.set(ofBool(object != 0 && classOf(m, object).Is(meta.Key(v.X), uint32(v.N))))
		goto next
	case code.CheckCast:
		object = *v.fp.Ref(v.B)
		if object != 0 && !classOf(m, object).Is(meta.Key(v.X), uint32(v.N)) {
			goto leave
		}
		v.set(uint64(object))
		goto next

	case code.Lock, code.LockMethod:
		if v.Y != 0 {
			object = class(m, v.Y).Mirror
		} else {
			object = *v.fp.Ref(v.B)
			if object == 0 {
				goto nullPointer
			}
		}
		held := t.Held
		if uint(held) >= uint(len(t.Locks)) {
			goto leave
		}
		lock := t.NewLock(object, v.fp)
		if bits := *mark(m, object); bits&heap.MarkLocked != 0 {
			if !t.Holds(object) {
				goto leave
			}
			lock = lock.Reentry()
		} else if !atomic.CompareAndSwapUint64(mark(m, object), bits, bits|heap.MarkLocked) {
			goto leave
		}
		t.Locks[held], t.Held = lock, held+1
		goto next
	case code.Unlock, code.UnlockMethod:
		top := t.Held - 1
		if uint(top) >= uint(len(t.Locks)) {
			goto leave
		}
		lock := t.Locks[top]
		if lock.Depth() != t.Depth(v.fp) || v.Op == code.Unlock && lock.Object != v.refB() {
			goto leave
		}
		if !lock.IsReentry() {
			bits := *mark(m, lock.Object) &^ heap.MarkContended
			if !atomic.CompareAndSwapUint64(mark(m, lock.Object), bits, bits&^heap.MarkLocked) {
				goto leave
			}
		}
		t.Held = top
		goto next
	case code.CheckLocks:
		if top := t.Held - 1; uint(top) < uint(len(t.Locks)) && t.Locks[top].Depth() == t.Depth(v.fp) {
			goto leave
		}
		goto next

	case code.Gate:
		if v.N&uint8(t.Stops) != 0 {
			goto leave
		}
		goto next
	case code.CallStatic:
		callee = heap.Meta(v.X)
		goto call
	case code.CallDirect:
		if v.refA() == 0 {
			goto nullPointer
		}
		callee = heap.Meta(v.X)
		goto call
	case code.CallChecked:
		object = *v.fp.Ref(v.A)
		if object == 0 {
			goto nullPointer
		}
		if !classOf(m, object).Is(meta.Key(v.Y), meta.DisplaySize) {
			goto leave
		}
		callee = heap.Meta(v.X)
		goto call
	case code.CallVirtual:
		object = *v.fp.Ref(v.A)
		if object == 0 {
			goto nullPointer
		}
		v.Receivers().Note(classOf(m, object).Key)
		callee = *classOf(m, object).Virtual(v.Y)
		if callee == 0 {
			goto leave
		}
		goto call
	case code.CallInterface:
		object = *v.fp.Ref(v.A)
		if object == 0 {
			goto nullPointer
		}
		v.Receivers().Note(classOf(m, object).Key)
		callee = classOf(m, object).Interface(m, heap.Meta(v.X))
		if callee == 0 {
			goto leave
		}
		goto call
	case code.CallLinked:
		mirror := class(m, uint32(method(m, v.fp.Header().Method).Class)).Mirror
		object = follow(m, follow(m, mirror, Layout.Constants), heap.ElementOffset(int(v.Y)))
		if object == 0 {
			goto leave
		}
		// The translator named the frame's last slot as one more argument, in case it is needed for this.
		*word(v.fp, code.Slot(code.HeaderSlots-v.Link().Distance)) = uint64(object)
		callee = heap.Meta(v.X)
		goto call
	case code.CallEmpty:
		if v.refA() == 0 {
			goto nullPointer
		}
		v.Instr = v.Add(code.CallSize - code.InstrSize)
		goto next
	case code.CallObjectInit:
		if classOf(m, v.refA()).Finalizable {
			goto leave
		}
		v.Instr = v.Add(code.CallSize - code.InstrSize)
		goto next
	case code.CallGet32:
		object = *v.fp.Ref(v.A)
		if object == 0 {
			goto nullPointer
		}
		*word(v.fp, v.Link().Result) = uint64(*(*uint32)(m.Field(object, uintptr(v.Y))))
		v.Instr = v.Add(code.CallSize - code.InstrSize)
		goto next
	case code.Return:
		value = v.bitsB()
		goto result
	case code.ReturnK:
		value = v.Wide()
		goto result
	case code.ReturnVoid:
		goto finish
	case code.ReturnNarrow:
		value = uint64(uint32(v.intB()<<(v.N&31)>>(v.N&31)) & v.X)
		goto result
	case code.ReturnGet32:
		object = *v.fp.Ref(v.B)
		if object == 0 {
			goto nullPointer
		}
		value = uint64(*(*uint32)(v.field(m, object)))
		goto result

	case code.InvokeBasic:
		object = follow(m, follow(m, follow(m, ref(v.fp, arg0), Layout.Form), Layout.Entry), Layout.Resolved)
		if object == 0 {
			goto leave
		}
		callee = *(*heap.Meta)(m.Field(object, Layout.VMTarget))
		goto replace
	case code.LinkToDirect, code.LinkToVirtual:
		object = follow(m, v.refC(), Layout.Resolved)
		if object == 0 || v.N != 0 && ref(v.fp, arg0) == 0 {
			goto leave
		}
		callee = *(*heap.Meta)(m.Field(object, Layout.VMTarget))
		if dispatch := method(m, callee).Dispatch; v.Op == code.LinkToVirtual && dispatch != meta.Direct {
			if receiver := classOf(m, ref(v.fp, arg0)); dispatch == meta.ByInterface {
				callee = receiver.Interface(m, callee)
			} else {
				callee = *receiver.Virtual(dispatch)
			}
			if callee == 0 {
				goto leave
			}
		}
		goto replace
	case code.ReturnArgument:
		value = *word(v.fp, arg0)
		goto result
	case code.FullFence:
		t.Fence.Full()
		goto finish
	case code.ReturnNothing:
		goto finish
	case code.GetClass:
		value = uint64(classOf(m, ref(v.fp, arg0)).Mirror)
		goto result
	case code.IdentityHash:
		object = *v.fp.Ref(arg0)
		if object == 0 {
			goto leave
		}
		value = *mark(m, object) & heap.HashMask >> heap.HashShift
		if value == 0 {
			goto leave
		}
		goto result
	case code.CurrentThread:
		value = uint64(t.Current)
		goto result
	case code.Sqrt:
		value = math.Float64bits(math.Sqrt(*f64(v.fp, arg0)))
		goto result

	// These leave raw addresses, which may fault, to the natives.
	case code.UnsafeGet8:
		if ref(v.fp, arg1) == 0 {
			goto leave
		}
		value = uint64(*(*int8)(unsafeAddress(m, v.fp)))
		goto loadedUnsafe
	case code.UnsafeGet32:
		if ref(v.fp, arg1) == 0 {
			goto leave
		}
		value = uint64(*(*uint32)(unsafeAddress(m, v.fp)))
		goto loadedUnsafe
	case code.UnsafeGet64:
		if ref(v.fp, arg1) == 0 {
			goto leave
		}
		value = *(*uint64)(unsafeAddress(m, v.fp))
		goto loadedUnsafe
	case code.UnsafeGetRef:
		if ref(v.fp, arg1) == 0 {
			goto leave
		}
		found, ok := heap.Decode(atomic.LoadUint32((*uint32)(unsafeAddress(m, v.fp))))
		if !ok || heap.ReferentIsSlow() && uintptr(i64(v.fp, arg2)) == heap.Layout.Referent {
			goto leave
		}
		value = uint64(found)
		goto result
	case code.UnsafePut8:
		if ref(v.fp, arg1) == 0 {
			goto leave
		}
		v.release(t)
		*(*uint8)(unsafeAddress(m, v.fp)) = uint8(u32(v.fp, arg3))
		goto storedUnsafe
	case code.UnsafePut32:
		if ref(v.fp, arg1) == 0 {
			goto leave
		}
		v.release(t)
		*(*uint32)(unsafeAddress(m, v.fp)) = u32(v.fp, arg3)
		goto storedUnsafe
	case code.UnsafePut64:
		if ref(v.fp, arg1) == 0 {
			goto leave
		}
		v.release(t)
		*(*uint64)(unsafeAddress(m, v.fp)) = *word(v.fp, arg3)
		goto storedUnsafe
	case code.UnsafePutRef:
		place = unsafeAddress(m, v.fp)
		if ref(v.fp, arg1) == 0 || heap.StoreIsSlow((*uint32)(place)) {
			goto leave
		}
		heap.Publish((*uint32)(place), uint32(ref(v.fp, arg3)))
		m.AfterStore((*uint32)(place))
		goto storedUnsafe
	case code.UnsafeSwap32:
		if ref(v.fp, arg1) == 0 {
			goto leave
		}
		value = ofBool(atomic.CompareAndSwapUint32((*uint32)(unsafeAddress(m, v.fp)), u32(v.fp, arg3), u32(v.fp, arg4)))
		goto result
	case code.UnsafeSwap64:
		if ref(v.fp, arg1) == 0 {
			goto leave
		}
		target := (*uint64)(unsafeAddress(m, v.fp))
		value = ofBool(atomic.CompareAndSwapUint64(target, *word(v.fp, arg3), *word(v.fp, arg4)))
		goto result
	case code.UnsafeSwapRef:
		place = unsafeAddress(m, v.fp)
		// A failure may only be a stale reference, so the native has the last word.
		if ref(v.fp, arg1) == 0 || heap.SwapIsSlow() ||
			!atomic.CompareAndSwapUint32((*uint32)(place), uint32(ref(v.fp, arg3)), uint32(ref(v.fp, arg4))) {
			goto leave
		}
		if heap.WeakOrder {
			t.Fence.Full()
		}
		m.AfterStore((*uint32)(place))
		value = 1
		goto result

	case code.Resolve, code.Last:
		goto leave
	default:
		goto leave
	}

passed:
	v.Passed().Note(&t.Budget)
	goto next
taken:
	v.Taken().Note(&t.Budget)
	distance = int32(v.X)
jump:
	v.Instr = v.jump(distance)
	if distance > 0 {
		goto next
	}
	t.Budget--
	if t.Budget >= 0 && uintptr(v.fp) >= t.Limit.Load() {
		goto next
	}
	exit, v.Instr = PollLoop, v.Add(code.InstrSize)
	goto leave

loadHealed:
	if found, ok := heap.Decode(*(*uint32)(place)); ok {
		v.set(uint64(found))
	} else {
		goto leave
	}
loaded:
	if heap.WeakOrder && v.N&code.Volatile != 0 {
		t.Fence.Full()
	}
	goto next

storeRef:
	if heap.StoreIsSlow((*uint32)(place)) {
		goto leave
	}
	heap.Publish((*uint32)(place), uint32(object))
	m.AfterStore((*uint32)(place))
stored:
	if v.N&code.Volatile != 0 {
		t.Fence.Full()
	}
	goto next

call:
	{
		link := v.Link()
		frame := v.fp - thread.Frame(link.Distance)*8
		*(*uint64)(unsafe.Pointer(frame.Header())) = *(*uint64)(unsafe.Pointer(link))
		// Copying three arguments, needed or not, costs less than a branch on their number.
		*word(frame, arg0) = v.bitsA()
		*word(frame, arg1) = v.bitsB()
		*word(frame, arg2) = v.bitsC()
		for i := uintptr(3); i < uintptr(v.N); i++ {
			from := (*code.Slot)(unsafe.Add(unsafe.Pointer(v.Instr), code.MoreArgs-6+2*i))
			*word(frame, arg0-code.Slot(i)) = *word(v.fp, *from)
		}
		v.fp = frame
	}
replace:
	v.fp.Header().Method = callee
	v.Instr = before(m, method(m, callee).Entry)
	t.Budget--
	if t.Budget >= 0 && uintptr(v.fp) >= t.Limit.Load() {
		goto next
	}
	exit, v.Instr = PollEntry, v.Add(code.InstrSize)
	goto leave

storedUnsafe:
	if v.N&code.Volatile != 0 {
		t.Fence.Full()
	}
finish:
	v = cursor{before(m, v.fp.Header().Next), v.fp.Caller()}
	goto next

loadedUnsafe:
	if heap.WeakOrder && v.N&code.Volatile != 0 {
		t.Fence.Full()
	}
result:
	{
		link := &v.fp.Header().Link
		v = cursor{before(m, link.Next), v.fp.Caller()}
		*word(v.fp, link.Result) = value
	}
	goto next

badElement:
	exit = OutOfBounds
	if v.refB() != 0 {
		goto leave
	}
nullPointer:
	exit = NullPointer
	goto leave
divideByZero:
	exit = DivideByZero
leave:
	t.FP, t.PC = v.fp, m.MetaOf(unsafe.Pointer(v.Instr))
	return exit
}
