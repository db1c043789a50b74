package cc

// A fault in a function such as strlen is its caller's doing. Most C has no frame pointers, and unwinding by its tables
// needs malloc, so the callers are found by searching the top of the stack for what looks like a return address.

import (
	"syscall"

	"golang.org/x/sys/unix"

	"govm/runtime/cc/machine"
	"govm/runtime/cc/symbols"
)

const mostCallers = 8

// Code is an address of machine code, with what the dynamic loader knows of it.
type Code struct {
	PC   uintptr
	info addressInfo
}

// locate reports whether pc is in a library. It is bare.
//
//go:nosplit
func (c *Code) locate(pc uintptr) bool {
	c.PC = pc
	return int32(callHere(libc.dladdr, pc, addressOf(&c.info), 0, 0)) != 0
}

// Library returns the file that the code is from, and the offset in it. The path is empty if there is none.
func (c *Code) Library() (path string, offset uintptr) {
	if c.info.file == 0 {
		return "", 0
	}
	return stringAt(c.info.file), c.PC - c.info.base
}

// Function returns the function, or "", and the offset in it. It allocates nothing, but may leave the
// library's file mapped.
func (c *Code) Function() (name string, offset uintptr) {
	if c.info.file != 0 {
		if name, offset, ok := symbols.FunctionAt(at[byte](c.info.file), c.PC-c.info.base); ok {
			return name, offset
		}
	}
	if c.info.symbol == 0 {
		return "", 0
	}
	return stringAt(c.info.symbol), c.PC - c.info.symbolAddress
}

// Callers returns the return addresses near the top of the stack, the latest first. Some may be left over from calls
// that have ended.
func (f *Fault) Callers() []Code { return f.callers[:f.found] }

// searched has no room on a bare function's stack. Only one thread ever uses it.
var searched struct {
	words  [512]uintptr
	before machine.CallSite
}

//go:nosplit
func (f *Fault) findCallers(context uintptr) {
	if contextLink != 0 {
		f.considerCaller(*at[uintptr](context + contextLink))
	}
	size := readOwnMemory(addressOf(&searched.words), *at[uintptr](context + contextSP), 8*len(searched.words))
	for i := range searched.words {
		if i < size/8 {
			f.considerCaller(searched.words[i])
		}
	}
}

//go:nosplit
func (f *Fault) considerCaller(pc uintptr) {
	const size = len(searched.before)
	if f.found == mostCallers || isGo(pc) || !f.callers[f.found].locate(pc) {
		return
	}
	if readOwnMemory(addressOf(&searched.before), pc-uintptr(size), size) == size && searched.before.EndsInCall() {
		f.found++
	}
}

// readOwnMemory copies as much as can be read, without a fault, and returns how much that is.
//
//go:nosplit
func readOwnMemory(to, from uintptr, size int) int {
	local, remote := [2]uintptr{to, uintptr(size)}, [2]uintptr{from, uintptr(size)}
	read, _, errno := syscall.RawSyscall6(unix.SYS_PROCESS_VM_READV,
		faults.process, addressOf(&local), 1, addressOf(&remote), 1, 0)
	if errno != 0 {
		return 0
	}
	return int(read)
}
