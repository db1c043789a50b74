package lower

import (
	"fmt"
	"strings"

	"govm/gc/heap"
	"govm/runtime/jit/abi"
	. "govm/runtime/jit/masm"
	"govm/runtime/jit/regalloc"
	"govm/runtime/jit/simd"
	"govm/runtime/jit/ssa"
)

// The registers of the tests' machine that hold no values.
const (
	thread Reg = 40 + iota
	base
	stack
	result
	temp
	floatTemp
)

// testMachine is not like x86-64: its arithmetic reads no memory, and its immediates are short.
func testMachine() *Machine {
	return &Machine{
		Machine: regalloc.Machine{General: 0xFFFF, Floating: 0xFF_0000, Params: []Reg{0, 1, 2, 3, 4, 5}},
		Thread:  thread, Heap: base, Stack: stack,
		Result: result, Temp: temp, FloatTemp: floatTemp,
		IsImmediate:  func(k int64) bool { return k == int64(int16(k)) },
		NewAssembler: func() Assembler { return new(listing) },
		CopySize:     16,
		C:            Convention{Ints: []Reg{0, 1}, Floats: []Reg{16, 17}, Kept: 14, Spare: 15},
		CallPatch:    func(int) []byte { return []byte{0} },
	}
}

// listing is a back end that writes text, a line for each operation. Its offsets count lines.
type listing struct {
	lines  []string
	labels Label
	later  []func()
}

func regText(r Reg) string {
	if r >= thread {
		return [...]string{"thread", "heap", "stack", "result", "temp", "floatTemp"}[r-thread]
	}
	return fmt.Sprint("r", r)
}

func operandText(o Operand) string {
	switch o.Kind {
	case Register:
		return regText(o.Reg)
	case Root:
		return fmt.Sprint("root", o.Value)
	case Constant:
		return fmt.Sprint(o.Value)
	default:
	}
	text := regText(o.Reg)
	if o.Index != None {
		text += "+" + strings.TrimSuffix(fmt.Sprintf("%s*%d", regText(o.Index), o.Scale), "*1")
	}
	return "[" + text + offsetText(o) + "]"
}

func offsetText(o Operand) string {
	threadFields := map[int]string{
		abi.ThreadTop: "Top", abi.ThreadEnd: "End", abi.ThreadLimit: "Limit", abi.ThreadArgs: "Args",
	}
	switch {
	case o.Reg == thread && threadFields[int(o.Value)] != "":
		return "." + threadFields[int(o.Value)]
	case o.Value == -heap.CardsBelow:
		return "+cards"
	case o.Value == -heap.StaleBelow:
		return "+stale"
	case o.Value < -heap.StaleBelow:
		return fmt.Sprintf("+meta%+d", o.Value+heap.MetaBelow)
	}
	return fmt.Sprintf("%+d", o.Value)
}

func testText(t Test) string {
	switch t.Kind {
	case Outcome:
		return fmt.Sprint("outcome ", t.Cond, " success")
	case Bits:
		return fmt.Sprintf("%s&%s %s 0", operandText(t.X), operandText(t.Y), t.Cond)
	}
	return fmt.Sprintf("%s %s %s", operandText(t.X), t.Cond, operandText(t.Y))
}

func labelText(l Label) string {
	if l < 0 {
		names := map[abi.Stub]string{
			abi.StubCallGo:    "CallGo",
			abi.StubInterpret: "Interpret", abi.StubSlow: "Slow", abi.StubLock: "Lock", abi.StubUnlock: "Unlock",
			abi.StubNote: "Note",
		}
		return "Stub" + names[abi.Stub(-l-1)]
	}
	return fmt.Sprint("L", l)
}

func (l *listing) write(format string, args ...any) {
	for i, arg := range args {
		switch arg := arg.(type) {
		case Reg:
			args[i] = regText(arg)
		case Operand:
			args[i] = operandText(arg)
		case Test:
			args[i] = testText(arg)
		case Label:
			args[i] = labelText(arg)
		}
	}
	l.lines = append(l.lines, fmt.Sprintf(format, args...))
}

func (l *listing) NewLabel() Label {
	l.labels++
	return l.labels
}

func (l *listing) OutOfLine(write func()) Label {
	label := l.NewLabel()
	l.later = append(l.later, func() {
		l.Bind(label)
		write()
	})
	return label
}

func (l *listing) EndBody() {
	for len(l.later) > 0 {
		l.later[0]()
		l.later = l.later[1:]
	}
}

func (l *listing) Compute(v *ssa.Value, out Reg, args []Operand) {
	l.write("%v = %v %v", out, v.Op, args[0])
	for _, arg := range args[1:] {
		l.lines[len(l.lines)-1] += " " + operandText(arg)
	}
}

func (l *listing) FromGo()                        { l.write("from Go") }
func (l *listing) ToGo(hasReturned bool)          { l.write("to Go %v", hasReturned) }
func (l *listing) StayInGo()                      { l.write("stay in Go") }
func (l *listing) CallNative()                    { l.write("call the native") }
func (l *listing) CallC(stack Operand)            { l.write("call C, and stack = &%v", stack) }
func (l *listing) OnPreempt(abi.Environment)      { l.write("on preempt") }
func (l *listing) OnFault(abi.Environment, Label) { l.write("on fault") }

func (l *listing) Size() int                  { return len(l.lines) }
func (l *listing) LastAccess() int            { return len(l.lines) - 1 }
func (l *listing) Bind(label Label)           { l.write("%v:", label) }
func (l *listing) StubLabel(s abi.Stub) Label { return Label(-s - 1) }
func (l *listing) Align(int)                  { l.write("align") }
func (l *listing) AlignLoop()                 {}
func (l *listing) EndCode(int) int            { return l.Size() }
func (l *listing) Link(int) []byte            { return []byte(strings.Join(l.lines, "\n")) }

func (l *listing) Move(_ Size, to, from Operand)              { l.write("%v = %v", to, from) }
func (l *listing) LoadSigned(_ Size, to Reg, from Operand)    { l.write("%v = signed %v", to, from) }
func (l *listing) Address(_ Size, to Reg, of Operand)         { l.write("%v = &%v", to, of) }
func (l *listing) Op(op ssa.Op, _ Size, to, x Reg, y Operand) { l.write("%v = %v %v %v", to, op, x, y) }
func (l *listing) Increase(_ Size, place Operand, by int64)   { l.write("%v += %d", place, by) }
func (l *listing) MoveIf(t Test, _ Size, to Reg, from Operand) {
	l.write("if %v: %v = %v", t, to, from)
}
func (l *listing) SetIf(t Test, to Reg)                        { l.write("%v = %v", to, t) }
func (l *listing) CompareAndSwap(_ Size, at Operand, to Reg)   { l.write("swap %v to %v", at, to) }
func (l *listing) FetchAdd(_ Size, place Operand)              { l.write("fetch-add %v", place) }
func (l *listing) Lanewise(_ *ssa.Value, out Reg, _ []Operand) { l.write("%v = lanewise", out) }
func (l *listing) LoadVector(_ simd.Shape, to Reg, from Operand, _ Reg) {
	l.write("%v = vector %v", to, from)
}
func (l *listing) StoreVector(_ simd.Shape, to Operand, from, _ Reg) {
	l.write("vector %v = %v", to, from)
}
func (l *listing) LinkMovable(at int) ([]byte, []int32)     { return l.Link(at), nil }
func (l *listing) EndLiterals()                             {}
func (l *listing) Castagnoli(_ Size, sum Reg, from Operand) { l.write("%v = crc %v", sum, from) }
func (l *listing) EndVectors()                              { l.write("end vectors") }
func (l *listing) Fence(strength int64)                     { l.write("fence %d", strength) }
func (l *listing) SpinWait()                                { l.write("spin") }
func (l *listing) Push(r Reg)                               { l.write("push %v", r) }
func (l *listing) Pop(r Reg)                                { l.write("pop %v", r) }

func (l *listing) Entry()                       {}
func (l *listing) ReturnUnpaired()              { l.write("return") }
func (l *listing) Jump(to Label)                { l.write("goto %v", to) }
func (l *listing) JumpIf(t Test, to Label)      { l.write("if %v goto %v", t, to) }
func (l *listing) JumpTable(targets []Label)    { l.write("goto one of %v", targets) }
func (l *listing) Call(to Label)                { l.write("call %v", to) }
func (l *listing) CallIndirect(address Operand) { l.write("call %v", address) }
func (l *listing) ReservePatch()                { l.write("patch") }
func (l *listing) ReturnOutcome(success bool)   { l.write("return %v", success) }
func (l *listing) Return()                      { l.write("return") }
