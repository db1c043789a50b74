package crash

import (
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"

	"govm/internal/prestart"
)

// command is a line for the shell. It is put in the kernel's form beforehand, since a crash cannot allocate.
type command struct {
	line                   string
	arguments, environment []*byte
}

func prepare(lines []string) (commands []command) {
	for _, line := range lines {
		// Neither an argument nor a variable of the process can hold a NUL.
		arguments, _ := syscall.SlicePtrFromStrings([]string{"/bin/sh", "-c", line})
		environment, _ := syscall.SlicePtrFromStrings(prestart.Environ())
		commands = append(commands, command{line, arguments, environment})
	}
	return commands
}

// run waits for the command to end.
func (c *command) run() {
	state.console.fd = stderr
	state.console.Print("#   Executing /bin/sh -c \"", c.line, "\"...\n")
	child, _, errno := syscall.RawSyscall6(unix.SYS_CLONE, uintptr(unix.SIGCHLD), 0, 0, 0, 0, 0)
	if errno != 0 {
		state.console.Print("#   It cannot be started: ", errno.Error(), "\n")
		return
	}
	if child == 0 {
		var none uint64
		_, _, _ = syscall.RawSyscall6(unix.SYS_RT_SIGPROCMASK, unix.SIG_SETMASK,
			uintptr(unsafe.Pointer(&none)), 0, 8, 0, 0)
		_, _, errno = syscall.RawSyscall6(unix.SYS_EXECVE, uintptr(unsafe.Pointer(c.arguments[0])),
			uintptr(unsafe.Pointer(&c.arguments[0])), uintptr(unsafe.Pointer(&c.environment[0])), 0, 0, 0)
		state.console.Print("#   It cannot be started: ", errno.Error(), "\n")
		exit()
	}
	await(child)
}
