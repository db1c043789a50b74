package process

import (
	"cmp"
	"math"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"govm/runtime/native/sys"
)

// newPipe stands for a standard stream that the caller wants piped.
const newPipe = -1

// command is a process to start.
type command struct {
	args        []string // the program first
	environment []string
	directory   string
	streams     [3]int
	mergeErrors bool
}

// start returns the child's id and the parent's end of each new pipe, or -1.
func (c *command) start() (pid int, pipes [3]int, err error) {
	pipes = [3]int{-1, -1, -1}
	childEnds := pipes
	defer func() {
		closeAll(childEnds)
		if err != nil {
			closeAll(pipes)
		}
	}()
	files := make([]uintptr, len(c.streams))
	for i, fd := range c.streams {
		if fd == newPipe {
			var ends [2]int
			if err := unix.Pipe2(ends[:], unix.O_CLOEXEC); err != nil {
				return 0, pipes, err
			}
			childEnds[i], pipes[i] = ends[1], ends[0]
			if i == unix.Stdin {
				childEnds[i], pipes[i] = ends[0], ends[1]
			}
			fd = childEnds[i]
		}
		files[i] = uintptr(fd)
	}
	if c.mergeErrors {
		files[unix.Stderr] = files[unix.Stdout]
	}
	// The VM opens everything close-on-exec; this covers what it inherited, on the kernels that have the call.
	_ = unix.CloseRange(uint(len(files)), math.MaxUint32, unix.CLOSE_RANGE_CLOEXEC)
	pid, err = c.search(&syscall.ProcAttr{Dir: c.directory, Env: c.environment, Files: files})
	return pid, pipes, err
}

func closeAll(descriptors [3]int) {
	for _, fd := range descriptors {
		if fd >= 0 {
			_ = unix.Close(fd)
		}
	}
}

// search runs the program as execvp would, but by the parent's PATH.
func (c *command) search(attributes *syscall.ProcAttr) (int, error) {
	program := c.args[0]
	if program == "" || strings.Contains(program, "/") {
		return c.exec(program, attributes)
	}
	directories, set := os.LookupEnv("PATH")
	if !set {
		directories = ":/bin:/usr/bin"
	}
	failure := unix.ENOENT
	for directory := range strings.SplitSeq(directories, ":") {
		path := cmp.Or(directory, ".") + "/" + program // not cleaned, since ".." may follow a link
		if filepath.IsAbs(path) && sys.Errno(unix.Access(path, unix.F_OK)) == unix.ENOENT {
			continue // far cheaper than a fork
		}
		switch pid, err := c.exec(path, attributes); sys.Errno(err) {
		case unix.EACCES:
			failure = unix.EACCES
		case unix.ENOENT, unix.ENOTDIR, unix.ELOOP, unix.ESTALE, unix.ENODEV, unix.ETIMEDOUT:
		default:
			return pid, err
		}
	}
	return 0, failure
}

// exec gives a file that the kernel cannot run to the shell.
func (c *command) exec(path string, attributes *syscall.ProcAttr) (int, error) {
	pid, err := syscall.ForkExec(path, c.args, attributes)
	if sys.Errno(err) == unix.ENOEXEC {
		return syscall.ForkExec("/bin/sh", append([]string{"/bin/sh", path}, c.args[1:]...), attributes)
	}
	return pid, err
}
