package sampler

import (
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"sort"
	"sync/atomic"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"

	"govm/gc/heap"
	"govm/internal/sigaction"
	"govm/runtime/env"
	"govm/runtime/interp"
)

// The signal's handler runs with no help from Go's runtime, on any thread. It and all that it calls are nosplit,
// allocate nothing, store no pointer, and read only memory that is known to be mapped.

const (
	captureCount = 256
	// copiedWords of a Java stack hold a few thousand frames.
	copiedWords   = 16 << 10
	machineFrames = 64
	// threadIDs is above every id that the kernel gives.
	threadIDs = 1 << 22
)

// The states of a capture.
const (
	free = iota
	filling
	filled
)

// capture is a thread at the moment of a signal.
type capture struct {
	kind Kind
	tid  int32
	// expiries counts the intervals of CPU time that the signal stands for.
	expiries int32
	time     unix.Timespec
	// current is the thread's Current. It holds for as long as shared.epoch is epoch, if that is even.
	current   heap.Ref
	epoch     uint32
	carries   bool
	registers registers
	// caller is where the thread would return to if it had only just made a call, or 0.
	caller uintptr
	// chain[:depth] are the return addresses of Go's or C's frames.
	chain [machineFrames]uintptr
	depth int
	// thread is the *env.Thread, or 0 if there is no Java stack. The rest is that stack: words[:count] came from low.
	thread       uintptr
	fp, low, top uintptr
	pc           heap.Meta
	count        int
	words        [copiedWords]uint64
}

// tables is mapped outside Go's heap, and takes memory only where it is used.
type tables struct {
	// threads has the *env.Thread for a kernel's id. The timedSampler keeps those alive.
	threads  [threadIDs]atomic.Uintptr
	captures [captureCount]capture
}

// shared is what the handler shares with the rest. It stays for good, since a signal may still be on its way.
var shared struct {
	tables *tables
	states [captureCount]atomic.Uint32
	// epoch is odd during a pause's operation, and grows with each.
	epoch atomic.Uint32
	lost  atomic.Uint64
	// interpreter is the code of interp.Run.
	interpreter span
}

// span is a range of addresses. Go's record of a goroutine begins with that of its stack.
type span struct{ low, high uintptr }

//go:nosplit
func (s span) contains(address uintptr) bool { return s.low <= address && address < s.high }

//go:nosplit
func at[T any](address uintptr) *T { return (*T)(unsafe.Add(nil, address)) }

var (
	//go:linkname handlerEntry govm_sampler_handler
	handlerEntry byte
	//go:linkname textStart runtime.text
	textStart byte
	//go:linkname textEnd runtime.etext
	textEnd byte
)

//go:nosplit
func isGo(pc uintptr) bool {
	return span{uintptr(unsafe.Pointer(&textStart)), uintptr(unsafe.Pointer(&textEnd))}.contains(pc)
}

func installHandler() error {
	own := uintptr(unsafe.Pointer(&handlerEntry))
	found := sigaction.Of(unix.SIGPROF).Handler
	if found > sigaction.Ignore && !isGo(found) {
		return errors.New("a library of the program has taken SIGPROF")
	}
	if shared.tables == nil {
		const flags = unix.MAP_PRIVATE | unix.MAP_ANONYMOUS | unix.MAP_NORESERVE
		memory, err := unix.Mmap(-1, 0, int(unsafe.Sizeof(tables{})), unix.PROT_READ|unix.PROT_WRITE, flags)
		if err != nil {
			return fmt.Errorf("cannot map the sampler's buffers: %w", err)
		}
		_ = unix.Madvise(memory, unix.MADV_NOHUGEPAGE) // it only saves memory
		shared.tables, shared.interpreter = (*tables)(unsafe.Pointer(&memory[0])), interpreterCode()
	}
	sigaction.Handle(unix.SIGPROF, own)
	return nil
}

func interpreterCode() span {
	const longest = 1 << 20
	entry := reflect.ValueOf(interp.Run).Pointer()
	size := sort.Search(longest, func(offset int) bool {
		f := runtime.FuncForPC(entry + uintptr(offset))
		return f == nil || f.Entry() != entry
	})
	return span{entry, entry + uintptr(size)}
}

// signalInfo is the beginning of a timer's siginfo_t.
type signalInfo struct{ _, _, code, _, _, overruns int32 }

var _ = onSignal // which only assembly calls

// onSignal gets the goroutine that the thread runs, or 0.
//
//go:nosplit
//go:norace
func onSignal(info *signalInfo, context *signalContext, goroutine uintptr) {
	const fromTimer, sentToThread = -2, -6
	if info.code != fromTimer && info.code != sentToThread {
		return
	}
	i := 0
	for !shared.states[i].CompareAndSwap(free, filling) {
		i++
		if i == captureCount {
			shared.lost.Add(1)
			return
		}
	}
	c := &shared.tables.captures[i]
	c.kind = Wall
	if info.code == fromTimer {
		c.kind, c.expiries = CPU, 1+info.overruns
	}
	tid, _, _ := syscall.RawSyscall6(unix.SYS_GETTID, 0, 0, 0, 0, 0, 0)
	c.tid, c.registers = int32(tid), context.registers
	now := uintptr(unsafe.Pointer(&c.time))
	_, _, _ = syscall.RawSyscall6(unix.SYS_CLOCK_GETTIME, unix.CLOCK_MONOTONIC, now, 0, 0, 0, 0)
	c.depth, c.caller = 0, 0
	if goroutine != 0 && at[span](goroutine).contains(c.registers[stackRegister]) {
		c.readMachineStack(at[span](goroutine).high)
	}
	c.copyJavaStack(shared.tables.threads[tid%threadIDs].Load())
	shared.states[i].Store(filled)
}

// readMachineStack stays within the stack that the goroutine is known to have. C runs on one of those too.
//
//go:nosplit
//go:norace
func (c *capture) readMachineStack(end uintptr) {
	r := &c.registers
	pc, sp := r.caller()
	c.caller = pc
	// The interpreter calls nothing. So this is a forged call, as in skipPreemption.
	if shared.interpreter.contains(pc) && !shared.interpreter.contains(r[pcRegister]) {
		r[pcRegister], r[stackRegister] = pc, sp
	}
	low := r[stackRegister] - frameRecordBelow
	for fp := r[frameRegister]; c.depth < machineFrames && fp%8 == 0 && fp >= low && fp < end-8; {
		c.chain[c.depth] = *at[uintptr](fp + 8)
		c.depth++
		low, fp = fp+8, *at[uintptr](fp)
	}
}

// lowest returns the lowest of an address and those values that are in the span.
//
//go:nosplit
func (s span) lowest(address uintptr, values []uintptr) uintptr {
	for _, value := range values {
		if s.contains(value) {
			address = min(address, value&^7)
		}
	}
	return address
}

//go:nosplit
//go:norace
func (c *capture) copyJavaStack(address uintptr) {
	c.thread = 0
	t := at[env.Thread](address)
	if address == 0 || t.Object == 0 { // it loses that before its stack
		return
	}
	c.thread, c.epoch = address, shared.epoch.Load()
	c.current, c.top = t.Current, uintptr(t.Top())
	c.carries = t.Current != t.Object
	c.fp, c.pc = uintptr(t.FP), t.PC
	stack := span{uintptr(t.Floor()) + 8, c.top} // a register may hold the floor itself, as the limit
	c.low = c.fp
	if t.VM.Compiler.Contains(c.registers[pcRegister]) {
		c.registers.standInCompiled()
	}
	switch {
	case stack.contains(c.registers[stackRegister]): // in compiled code
		c.low = c.registers[stackRegister]
	case shared.interpreter.contains(c.registers[pcRegister]): // its frame is in a register
		c.low = stack.lowest(c.top, c.registers[:generalRegisters])
	}
	c.count = 0
	if stack.contains(c.low) {
		c.count = int(min(copiedWords, (c.top-c.low)/8))
	}
	for i := range c.count {
		c.words[i] = *at[uint64](c.low + 8*uintptr(i))
	}
}
