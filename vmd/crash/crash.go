// Package crash turns a failure of govmd itself, or of C code, into a report in a file and an exit status of its own.
//
// Every such failure ends in Go's runtime: a panic on any goroutine, a fatal error, a fault. The runtime stops the
// other goroutines, prints the cause and then the stacks, and raises SIGABRT. This package stands in for the function
// with which it prints. When the first stack begins, the package writes the head of the report, sends the stacks after
// it, and gives SIGABRT a handler that exits. So until then it needs no file, thread or system call.
//
// That code runs on a small system stack while the runtime is dying. It must not allocate, block or defer. The
// sections, which read the VM's own and perhaps damaged state, each run in a forked copy of the process instead: there
// they see a state that stands still, and if they fail only the copy dies. They may allocate, but must not use Go's
// scheduler, as package os does.
//
// A watching parent process was rejected: it doubles the cost of starting, and changes the pid that tools and
// supervisors see. So was recover, which meets neither fatal errors nor the goroutines of libraries.
package crash

import (
	"reflect"
	"runtime/debug"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"

	"govm/internal/sigaction"
	"govm/runtime/cc"
)

// Status is the exit status after a crash: EX_SOFTWARE of sysexits.h.
const Status = 70

const (
	// secondsToReport is for a disk that does not answer.
	secondsToReport = 60
	// A copy is stuck after secondsToRead, or that long after its last write to a File.
	secondsToRead = 5
)

// Options say what a crash leaves behind.
type Options struct {
	// Path is the report's file, and is replaced. If it is empty or cannot be written, the report is a new
	// hs_err_pidPID.log in the working folder, or else in /tmp.
	Path string
	// Descriptor, if it is not 0, takes the report in the place of a file.
	Descriptor int
	// Commands are lines for the shell. They run once the sections are written.
	Commands []string
	// DumpCore ends the process by a signal, and not with Status.
	DumpCore bool
	Sections []Section
	// Temporary lists the files to remove. It must not allocate.
	Temporary func() []string
}

// Section is a part of the report.
type Section struct {
	Title string
	Write func(*Report)
}

var state struct {
	Options
	// printed is the end of what the runtime has printed so far.
	printed [4096]byte
	length  int
	// report is open from the first stack on.
	report        Report
	begun, isCopy bool
	commands      []command
	// processor is one of Go's, for the copies.
	processor uintptr
	// console is for messages beside the report.
	console Report
}

// Go keeps this variable for programs outside the runtime: go.dev/issue/67401.
//
//go:linkname overrideWrite runtime.overrideWrite
var overrideWrite func(fd uintptr, data unsafe.Pointer, size int32) int32

// Catch handles any crash from now on.
func Catch(options Options) {
	state.Options, overrideWrite = options, write
	state.commands = prepare(options.Commands)
	state.processor = ownProcessor()
	debug.SetTraceback("crash")
}

// write also wakes Go's network poller, from where the stack cannot grow.
//
//go:nosplit
func write(fd uintptr, data unsafe.Pointer, size int32) int32 {
	if fd == stderr && divert(unsafe.String((*byte)(data), size)) {
		return size
	}
	written, _, errno := syscall.RawSyscall6(unix.SYS_WRITE, fd, uintptr(data), uintptr(size), 0, 0, 0)
	if errno != 0 {
		return -int32(errno)
	}
	return int32(written)
}

// divert reports whether the text has gone into the report. The runtime lets one thread print at a time.
//
//go:nosplit
func divert(text string) bool {
	switch {
	case state.isCopy:
		exit()
	case state.begun:
	case text == "goroutine " || text == "\nruntime stack:\n":
		begin()
	case cc.Crashed() != nil:
		return true // the runtime tells only of the signal that passed the fault on
	default:
		remember(text)
		return false
	}
	state.report.Print(text)
	return true
}

//go:nosplit
func remember(text string) {
	if capacity := len(state.printed); state.length+len(text) > capacity {
		state.length = copy(state.printed[:], state.printed[max(0, state.length-capacity/2):state.length])
	}
	state.length += copy(state.printed[state.length:], text)
}

func begin() {
	state.begun = true
	exitAfter(secondsToReport)
	// After a fatal signal the runtime would send SIGQUIT around, to have each thread print its registers.
	for _, signal := range [...]unix.Signal{unix.SIGABRT, unix.SIGQUIT} {
		exitOn(signal)
		if state.DumpCore {
			sigaction.Action{}.Set(signal)
		}
	}
	for _, path := range state.Temporary() {
		remove(path)
	}
	r := &state.report
	r.open(state.Path, state.Descriptor)
	if fault := cc.Crashed(); fault != nil {
		r.Thread = fault.Thread
		r.printFault(fault)
		r.printCallers(fault)
	} else {
		r.Thread = unix.Gettid()
		r.Print("\n", strings.TrimSpace(unsafe.String(&state.printed[0], state.length)), "\n")
	}
	for _, section := range state.Sections {
		r.Print("\n--- ", section.Title, "\n")
		r.writeApart(section.Write)
	}
	exitAfter(0) // a command takes as long as it likes
	for i := range state.commands {
		state.commands[i].run()
	}
	exitAfter(secondsToReport)
	if !state.DumpCore { // the runtime may fault on a goroutine that is in compiled code
		exitOn(unix.SIGSEGV)
	}
	r.Print("\n--- Go stacks, the failing one first\n")
}

// exit also serves as a signal's handler, so it uses nothing of the goroutine.
//
//go:nosplit
func exit() { _, _, _ = syscall.RawSyscall6(unix.SYS_EXIT_GROUP, Status, 0, 0, 0, 0, 0) }

func exitOn(signal unix.Signal) {
	sigaction.Handle(signal, uintptr(reflect.ValueOf(exit).UnsafePointer()))
	unblock(signal)
}

func unblock(signal unix.Signal) {
	set := uint64(1) << (signal - 1)
	_, _, _ = syscall.RawSyscall6(unix.SYS_RT_SIGPROCMASK,
		unix.SIG_UNBLOCK, uintptr(unsafe.Pointer(&set)), 0, unsafe.Sizeof(set), 0, 0)
}

func exitAfter(seconds int64) {
	exitOn(unix.SIGALRM)
	setAlarm(seconds)
}

func setAlarm(seconds int64) {
	timer := unix.Itimerval{Value: unix.Timeval{Sec: seconds}}
	_, _, _ = syscall.RawSyscall6(unix.SYS_SETITIMER,
		uintptr(unix.ItimerReal), uintptr(unsafe.Pointer(&timer)), 0, 0, 0, 0)
}
