package vmd

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"govm/attach/server"
	"govm/internal/prestart"
	"govm/runtime/env"
	"govm/runtime/event"
	"govm/runtime/inspect"
	"govm/vmd/flags"
)

const outOfMemoryStatus = 3

// outOfMemory does what the flags ask at the first OutOfMemoryError that the VM raises. Other threads that run out
// meanwhile wait, so that none of them ends the process first.
func (d *daemon) outOfMemory(e event.OutOfMemory) {
	t := env.ThreadOf(&e.Thread.Mutator)
	t.Blocked(func() { d.firstOutOfMemory.Do(func() { d.reportOutOfMemory(t, e.Message) }) })
}

// reportOutOfMemory runs in a safe region of t.
func (d *daemon) reportOutOfMemory(t *env.Thread, message string) {
	if f := d.flags.Current(); f.HeapDumpOnOutOfMemoryError {
		fmt.Fprintln(console.output, "java.lang.OutOfMemoryError:", message)
		inspect.Pause(d.vm, nil, func(w *inspect.World) {
			// DumpToFile has printed any failure, and the program goes on either way.
			_ = server.DumpToFile(console.output, dumpPath(&f), f.HeapDumpGzipLevel,
				func(to io.Writer) error { return w.WriteHPROF(to, t) })
		})
	}
	if commands := d.flags.OnOutOfMemoryError; commands != "" {
		fmt.Fprintf(console.output, "#\n# java.lang.OutOfMemoryError: %s\n# -XX:OnOutOfMemoryError=\"%s\"\n",
			message, commands)
		runCommands(commands)
	}
	if d.flags.CrashOnOutOfMemoryError {
		fmt.Fprintln(console.output, "Aborting due to java.lang.OutOfMemoryError:", message)
		panic("OutOfMemory encountered: " + message)
	}
	if d.flags.ExitOnOutOfMemoryError {
		fmt.Fprintln(console.output, "Terminating due to java.lang.OutOfMemoryError:", message)
		t.Halt(outOfMemoryStatus)
	}
}

func withPID(text string) string { return strings.ReplaceAll(text, "%p", strconv.Itoa(os.Getpid())) }

func dumpPath(f *flags.Values) string {
	path := withPID(f.HeapDumpPath)
	if info, err := os.Stat(path); path != "" && (err != nil || !info.IsDir()) {
		return path
	}
	name := withPID("java_pid%p.hprof")
	if f.HeapDumpGzipLevel != 0 {
		name += ".gz"
	}
	return filepath.Join(path, name)
}

// splitCommands reads the value of OnOutOfMemoryError or OnError.
func splitCommands(value string) (commands []string) {
	for command := range strings.SplitSeq(withPID(value), ";") {
		if trimmed := strings.TrimSpace(command); trimmed != "" {
			commands = append(commands, trimmed)
		}
	}
	return commands
}

func runCommands(value string) {
	for _, command := range splitCommands(value) {
		fmt.Fprintf(console.output, "#   Executing /bin/sh -c \"%s\"...\n", command)
		shell := exec.Command("/bin/sh", "-c", command)
		shell.Env = prestart.Environ()
		shell.Stdout, shell.Stderr = os.Stdout, os.Stderr
		if err := shell.Run(); err != nil {
			warn("OnOutOfMemoryError", err.Error())
		}
	}
}
