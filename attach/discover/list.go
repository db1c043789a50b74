package discover

import (
	"cmp"
	"strings"

	"govm/attach/perfdata"
	pb "govm/proto/govmv1"
)

// JVM is a process and what its counters say.
type JVM struct {
	*Process
	Sample   *pb.Counters
	Counters perfdata.Index
	// Err says why there are no counters.
	Err error
}

// JVMs lists the JVMs that the caller may inspect.
func JVMs() ([]JVM, error) {
	processes, err := List()
	var jvms []JVM
	for _, p := range processes {
		if sample, err := p.Counters(); err == nil || p.Kind != Hidden {
			jvms = append(jvms, JVM{p, sample, perfdata.NewIndex(sample), err})
		}
	}
	return jvms, err
}

// Text returns a text counter, or "Unknown", as the JDK has it.
func (j JVM) Text(name string) string {
	if counter, ok := j.Counters[name]; ok {
		return counter.GetText()
	}
	return "Unknown"
}

// Command returns the main class or jar and its arguments.
func (j JVM) Command() string { return j.Text("sun.rt.javaCommand") }

// Main returns the main class or jar, and the arguments.
func (j JVM) Main() (name, arguments string) {
	name, arguments, _ = strings.Cut(j.Command(), " ")
	return cmp.Or(name, j.Command()), arguments
}

// Attachable reports whether the VM's counters say that it takes attach requests.
func (j JVM) Attachable() bool { return strings.HasPrefix(j.Text("sun.rt.jvmCapabilities"), "1") }
