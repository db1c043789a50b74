// Package process holds the natives that start, inspect and end processes, and that read the environment.
package process

import (
	"strings"

	"golang.org/x/sys/unix"

	"govm/gc/heap"
	"govm/internal/prestart"
	"govm/runtime/env"
	"govm/runtime/javathread"
	"govm/runtime/native/sys"
)

// Register adds the package's natives to the table.
func Register(table env.Natives) {
	table["java/lang/ProcessEnvironment"] = environment
	table["java/lang/ProcessImpl"] = processImpl
	table["java/lang/ProcessHandleImpl"] = handle
	table[infoClass] = info
}

func environment(m env.Methods) {
	m.Add("environ()[[B", func(t *env.Thread, _ env.Args) env.Value {
		var parts []string
		for _, variable := range prestart.Environ() {
			if name, value, valid := strings.Cut(variable, "="); valid {
				parts = append(parts, name, value)
			}
		}
		return t.NewObjects("[B", len(parts), func(i int) env.Arg { return t.NewBytes([]byte(parts[i])) }).Value()
	})
}

func processImpl(m env.Methods) {
	m.Empty("init()V")
	m.Add("forkAndExec(I[B[B[BI[BI[B[IZ)I", forkAndExec)
}

// terminated splits a block of NUL-terminated strings.
func terminated(block string) []string {
	parts := strings.Split(block, "\x00")
	return parts[:len(parts)-1]
}

// forkAndExec ignores its first two arguments, which choose among C's ways of starting a process.
func forkAndExec(t *env.Thread, a env.Args) env.Value {
	const program, arguments, variables, directory, streams, mergeErrors = 3, 4, 6, 8, 9, 10
	c := command{
		args:        terminated(sys.Bytes(a.Ref(program)) + sys.Bytes(a.Ref(arguments))),
		environment: terminated(sys.Bytes(a.Ref(variables))),
		directory:   strings.TrimSuffix(sys.Bytes(a.Ref(directory)), "\x00"),
		mergeErrors: a.Bool(mergeErrors),
	}
	if a.Ref(variables) == 0 {
		c.environment = prestart.Environ()
	}
	for i, fd := range heap.Elements[int32](a.Ref(streams)) {
		c.streams[i] = int(fd)
	}
	var pipes [3]int
	pid, err := sys.Once(t, func() (pid int, err error) {
		if !javathread.ReserveProcess(t.VM) {
			return 0, unix.EAGAIN
		}
		defer t.VM.Tasks.Started()
		pid, pipes, err = c.start()
		return pid, err
	})
	if err != nil {
		format := "error=%d, %s"
		if t.VM.IsAtLeast(21) {
			format = "Exec failed, error: %d (%s) "
		}
		t.Throwf(sys.IOException, format, int(sys.Errno(err)), sys.Text(err))
	}
	for i, fd := range pipes {
		heap.Elements[int32](a.Ref(streams))[i] = int32(fd)
	}
	return env.Int(pid)
}
