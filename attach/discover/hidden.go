package discover

import (
	"os"
	"strings"

	"govm/attach/perfdata"
)

// A process with capabilities hides its map and its root even from its own user. These look at what stays readable.

// ShowsAsHotSpot tells a HotSpot by the names of its threads. JDK 8 names none, and shows by its counter file.
func (p *Process) ShowsAsHotSpot(counters perfdata.Index) bool {
	names := map[string]bool{}
	tasks, _ := os.ReadDir(p.ProcPath("task")) // none if the process has ended
	for _, task := range tasks {
		name, _ := p.readProc("task/" + task.Name() + "/comm")
		names[strings.TrimSpace(name)] = true
	}
	if names["VM Thread"] && names["VM Periodic Tas"] {
		return true
	}
	main, _, _ := strings.Cut(counters["sun.rt.javaCommand"].GetText(), " ")
	commandLine, _ := p.readProc("cmdline")
	return strings.HasPrefix(counters["java.property.java.version"].GetText(), "1.") &&
		main != "" && strings.Contains(commandLine, main)
}

// SharesMounts tells whether the process sees the same file systems as the caller.
func (p *Process) SharesMounts() bool {
	theirs, err := p.readProc("mountinfo")
	ours, _ := os.ReadFile("/proc/self/mountinfo")
	return err == nil && theirs == string(ours)
}
