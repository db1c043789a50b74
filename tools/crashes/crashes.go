// Package crashes reads the report that a VM writes when it dies: HotSpot's hs_err file, or govmd's.
package crashes

import (
	"iter"
	"strings"
)

// Report is what a crash report says of the cause.
type Report struct {
	// Lines is the whole text, from its first mark on.
	Lines   []string
	IsGovmd bool
	// Cause has the lines of the header that say what happened, such as "SIGSEGV (0xb) at pc=0x7f".
	Cause []string
	// Frame is where, as "C  [libz.so+0x12]  inflate+0x3", or "".
	Frame, Thread, VM string
	// Compiling is the method that a compiler's thread worked on.
	Compiling string
	// Stack has the methods of the failing thread, the innermost first.
	Stack []string
	// Sent says that another process sent the signal. InCollector says that the collector was at work.
	Sent, InCollector bool
}

// A report's header starts with one of these, which may also stand in a program's output.
func isStart(line string) bool {
	return strings.HasPrefix(line, "#") && containsAny(line, "A fatal error has been detected by the Java",
		"There is insufficient memory for the Java", "An unexpected error has been detected by", "govmd's crash report",
		"govmd itself has failed", "Native code has crashed, outside the VM")
}

func containsAny(text string, words ...string) bool {
	for _, word := range words {
		if strings.Contains(text, word) {
			return true
		}
	}
	return false
}

// mostLines is far above a report with thousands of threads.
const mostLines = 500_000

// Scan returns the first report in a text, or nil.
func Scan(lines iter.Seq[string]) *Report {
	r := &Report{}
	for line := range lines {
		if len(r.Lines) > 0 || isStart(line) {
			r.Lines = append(r.Lines, line)
		}
		if len(r.Lines) == mostLines {
			break
		}
	}
	if len(r.Lines) == 0 {
		return nil
	}
	r.IsGovmd = containsAny(r.Lines[0], "govmd", "outside the VM")
	if r.IsGovmd {
		r.readGovmd()
	} else {
		r.readHotSpot()
	}
	return r
}

func (r *Report) readHotSpot() {
	previous := ""
	inStack := false
	inHeader := true
	for _, line := range r.Lines {
		text := strings.TrimSpace(strings.TrimPrefix(line, "#"))
		switch {
		case strings.HasPrefix(line, "#") && inHeader:
			r.readHotSpotHeader(previous, text)
		case strings.HasPrefix(line, "Current thread"):
			inHeader = false
			_, r.Thread, _ = strings.Cut(line, `"`)
			r.Thread, _, _ = strings.Cut(r.Thread, `"`)
			r.InCollector = containsAny(line, "GCTaskThread", "ConcurrentGCThread", `"GC Thread`, `"G1 `, `"ZWorker`)
		case previous == "Current CompileTask:":
			r.Compiling = compiledMethod(text)
		case strings.HasPrefix(line, "siginfo:"):
			r.Sent = containsAny(line, "SI_USER", "sent from pid", "sent by kill")
		case strings.HasPrefix(line, "VM_Operation"):
			r.InCollector = r.InCollector || containsAny(line, "Collect", "GC", "G1")
		case strings.HasPrefix(line, "Native frames:"):
			inStack = true
		case strings.HasPrefix(line, "Java frames:"):
			inStack, r.Stack = true, nil
		case text == "":
			inStack = false
		case inStack && javaMethod(text) != "":
			r.Stack = append(r.Stack, javaMethod(text))
		}
		previous = text
	}
}

func (r *Report) readHotSpotHeader(previous, text string) {
	switch {
	case previous == "Problematic frame:":
		r.Frame = text
	case strings.HasPrefix(text, "Java VM: "):
		r.VM = strings.TrimPrefix(text, "Java VM: ")
	case strings.HasPrefix(text, "SIG") || strings.HasPrefix(text, "EXCEPTION_"),
		containsAny(text, "Internal Error", "fatal error: ", "guarantee(", "assert(", "insufficient memory",
			"Native memory allocation", "Cannot create", "OutOfMemoryError"):
		r.Cause = append(r.Cause, text)
	}
}

// javaMethod reads "j  a.B.c(I)V+2" and "J 12 c2 a.B.c(I)V (9 bytes) @ 0x7f", and gives "" for other frames.
func javaMethod(frame string) string {
	before, _, isCall := strings.Cut(frame, "(")
	words := strings.Fields(before)
	if !isCall || len(words) < 2 || words[0] != "j" && words[0] != "J" {
		return ""
	}
	return words[len(words)-1]
}

// compiledMethod reads "C2: 1204 61 % 4 a.B::c @ 5 (30 bytes)".
func compiledMethod(task string) string {
	for word := range strings.FieldsSeq(task) {
		if strings.Contains(word, "::") {
			return word
		}
	}
	return ""
}

func (r *Report) readGovmd() {
	const mostCauses = 3
	section := ""
	for _, line := range r.Lines[1:] {
		text := strings.TrimSpace(strings.TrimPrefix(line, "#"))
		switch {
		case strings.HasPrefix(line, "--- "):
			section = line[len("--- "):]
		case text == "" || isStart(line) || strings.HasPrefix(text, "The report is in"):
		case section == "" && strings.HasPrefix(text, "C  ["):
			r.Frame = text
		case section == "" && len(r.Cause) < mostCauses:
			r.Cause = append(r.Cause, text)
			r.Sent = r.Sent || strings.HasPrefix(text, "SIGABRT: abort")
		case section == "VM" && strings.HasPrefix(text, "Version: "):
			r.VM = "govmd " + strings.TrimPrefix(text, "Version: ")
		case section == "Collector":
			r.InCollector = r.InCollector || strings.HasPrefix(text, "In Pause")
		case section == "The failing Java thread" && strings.HasPrefix(text, "at "):
			method, _, _ := strings.Cut(text[len("at "):], "(")
			r.Stack = append(r.Stack, strings.ReplaceAll(method, "/", "."))
		case section == "The failing Java thread" && strings.HasPrefix(text, `"`):
			r.Thread = text[1:max(strings.LastIndexByte(text, '"'), 1)]
		}
	}
}
