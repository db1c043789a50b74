// Package masm is the border of the back end: a macro assembler whose operations name no processor. Package lower
// writes all of the VM's logic in them, once. A back end describes its Machine, and selects and encodes instructions.
//
// No operation changes a register that it does not name unless it says so, and none but the test Succeeded reads
// what an earlier one left in the flags. A processor that lacks an addressing mode or an immediate makes it in
// registers that it keeps for itself.
package masm

import (
	"govm/runtime/jit/abi"
	"govm/runtime/jit/regalloc"
	"govm/runtime/jit/simd"
	"govm/runtime/jit/ssa"
)

// Machine describes a processor and its back end.
type Machine struct {
	regalloc.Machine
	// Thread holds the thread.Thread, Heap the heap's base, and Stack the top of the Java stack.
	Thread, Heap, Stack Reg
	// Result and Temp are general registers that hold no value from one operation of the graph to the next. A call
	// passes the callee's record in Result, and gets the result there. FloatTemp is a floating-point one.
	Result, Temp, FloatTemp Reg
	// Features has the extensions of the processor that the code may use, in the back end's own terms.
	Features uint
	// MemoryOperands says that arithmetic reads a spilled operand as cheaply as it would be reloaded.
	MemoryOperands bool
	// HasMulAdd says that the back end can compute an ssa.MulAdd, and HasCastagnoli that it has that operation.
	HasMulAdd, HasCastagnoli bool
	// IsImmediate reports whether a constant can be stored, or be an offset, without a register.
	IsImmediate func(k int64) bool
	Vectors     simd.Unit
	// CopySize is the size of the vectors in which abi.StubMove copies, whatever the flags say of the others.
	CopySize int
	// WeakOrder says that other processors may see this one's loads and stores in any order.
	WeakOrder bool
	// LargestCode is the size in bytes of the largest function that the jumps can cross.
	LargestCode int
	C           Convention

	NewAssembler func() Assembler
	// CallPatch returns a call of abi.StubInvalid, which is so far from the call's start. It fills the room that
	// ReservePatch leaves.
	CallPatch func(distance int) []byte
	// MoveCode makes linked code fit a place so much further on in the code cache.
	MoveCode func(code []byte, stubUses []int32, distance int)
}

// Convention says how a function in C is called.
type Convention struct {
	// Ints and Floats take the arguments. The first of the Floats also takes a result.
	Ints, Floats []Reg
	// Kept and Spare are general registers that take no argument. CallC keeps the first.
	Kept, Spare Reg
}

// Label is a place in the code.
type Label int32

// Assembler writes one piece of code.
type Assembler interface {
	Layout
	Data
	Control
	Vectors
	Switching

	// Compute writes a value that has the property ssa.Arithmetic. Its first argument is in a register.
	// It may change Result, Temp and FloatTemp.
	Compute(v *ssa.Value, out Reg, args []Operand)
}

// Layout places code.
type Layout interface {
	// Size returns the size of the code so far.
	Size() int
	NewLabel() Label
	Bind(l Label)
	// StubLabel returns the place of a stub.
	StubLabel(s abi.Stub) Label
	// OutOfLine returns the place of some rare code, which write is asked for after the body.
	OutOfLine(write func()) Label
	// Align pads to a multiple of unit. AlignLoop pads as suits the start of a loop.
	Align(unit int)
	AlignLoop()
	// EndBody writes what is out of line so far.
	EndBody()
	// EndLiterals writes the constants that the code so far reads from memory.
	EndLiterals()
	// EndCode writes the literals, and a table of zeroes for so many roots, whose offset it returns.
	EndCode(roots int) (rootsOffset int)
	// Link returns the code for an offset in the code cache.
	Link(offset int) []byte
	// LinkMovable is Link for code that may go elsewhere. It lists the places that the machine's MoveCode changes.
	LinkMovable(offset int) (code []byte, stubUses []int32)
}

// Data moves and computes. An operation of the size Int32 or less clears the rest of its result's register.
type Data interface {
	// Move copies between registers of either kind, memory and constants. A move to memory is from a register or an
	// immediate.
	Move(size Size, to, from Operand)
	// LoadSigned reads memory of the size Int8 or Int16, and extends its sign to an Int32.
	LoadSigned(size Size, to Reg, from Operand)
	// Address computes the address of a memory operand, cut to the size.
	Address(size Size, to Reg, of Operand)
	// Op is ssa.Add, Sub, And, Or, Xor, Shl or Ushr. A shift's count is a register or a constant.
	Op(op ssa.Op, size Size, to, x Reg, y Operand)
	// Increase adds a small constant to memory, not atomically.
	Increase(size Size, place Operand, by int64)
	// MoveIf is a Move to a general register that happens only if the test holds. It may read memory either way.
	MoveIf(t Test, size Size, to Reg, from Operand)
	// SetIf gives 1 if the test holds, and else 0. It may change Result.
	SetIf(t Test, to Reg)

	// CompareAndSwap stores value if the place holds what Result does, and may change Result. The operation after it
	// can test Succeeded. If it stores, it is a full fence, as FetchAdd is. If not, it is an ssa.LoadFence.
	CompareAndSwap(size Size, place Operand, value Reg)
	// FetchAdd adds Result to the place, and leaves what that held in Result.
	FetchAdd(size Size, place Operand)
	// LastAccess returns the offset of the instruction with which the last Move, LoadSigned, CompareAndSwap,
	// FetchAdd, Test or access to a vector touched memory.
	LastAccess() int
	// Castagnoli adds one byte or eight to a CRC-32C, on a machine that HasCastagnoli.
	Castagnoli(size Size, sum Reg, from Operand)
	// Fence takes the strengths of an ssa.Fence.
	Fence(strength int64)
	SpinWait()

	// Push and Pop save a general register in a stub.
	Push(r Reg)
	Pop(r Reg)
}

// Vectors writes what the machine's simd.Unit has. Each operation may change Result and FloatTemp. Move takes the sizes
// of vector registers too.
type Vectors interface {
	// Lanewise writes an ssa.Lanewise. Its arguments are in registers, but for constants to broadcast or shift by.
	Lanewise(v *ssa.Value, out Reg, args []Operand)
	// LoadVector and StoreVector touch no more than the shape's bytes. The mask may be None.
	LoadVector(s simd.Shape, to Reg, from Operand, mask Reg)
	StoreVector(s simd.Shape, to Operand, from, mask Reg)
	// EndVectors says that no register holds a vector that is still needed.
	EndVectors()
}

// Control jumps and calls. A call leaves its return address on the stack, as package abi draws it.
type Control interface {
	// Entry begins a function, or a stub that is called. A jump to such a stub goes past it.
	Entry()
	Jump(to Label)
	JumpIf(t Test, to Label)
	// JumpTable jumps to the target whose index is in Temp. It may change Result and Temp.
	JumpTable(targets []Label)
	Call(to Label)
	// CallIndirect calls the address that is in memory.
	CallIndirect(address Operand)
	// ReservePatch does nothing, in as many bytes as a CallPatch has.
	ReservePatch()
	Return()
	// ReturnOutcome returns from a stub whose caller tests Succeeded. It may change Result.
	ReturnOutcome(success bool)
	// ReturnUnpaired is Return for a call that is not the last that the processor has seen. It may change Temp.
	ReturnUnpaired()
}

// Switching passes control between compiled code and Go, C or the kernel. Only stubs use it.
type Switching interface {
	// FromGo begins a stub that Go runs. It sets the machine's own registers, and Stack to the thread's FP.
	FromGo()
	// ToGo has Go serve the thread's Reason, or ends Go's call if the method that it entered has returned.
	ToGo(hasReturned bool)
	// StayInGo is FromGo and ToGo, with nothing between them.
	StayInGo()
	// CallNative calls the abi.Native for the method in Result and the frame at Stack, which is the thread's FP. If
	// that is done, the code goes on with its answer in Result. If not, Go serves the thread's Reason.
	CallNative()
	// CallC calls the thread's Target on the system stack whose top is in Result. Afterwards Result has the integer
	// result, and Stack the address that the operand had before.
	CallC(stack Operand)
	// OnPreempt and OnFault write signal handlers, which leave to Go's what is not for compiled code. The first
	// raises the thread's Limit. The second makes the access that faulted look like a call that has entered faulted.
	OnPreempt(environment abi.Environment)
	OnFault(environment abi.Environment, faulted Label)
}
