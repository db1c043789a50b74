package crashes

import (
	"slices"
	"strings"

	"govm/tools/finding"
	"govm/tools/profile"
)

// Finding says where the VM died. That is certain, but the damage may have been done earlier, and elsewhere.
func (r *Report) Finding() finding.Finding {
	f := finding.Finding{Kind: "crash", Confidence: finding.Certain}
	f.Title, f.Try = r.explain()
	if site := r.site(); site != "" && !r.Sent {
		f.Title += ", under " + site
	}
	f.Evidence = slices.Clone(r.Cause)
	if r.Frame != "" {
		f.Note("The frame: %s", r.Frame)
	}
	if r.Thread != "" {
		f.Note(`The thread: "%s"`, r.Thread)
	}
	if len(r.Stack) > 0 {
		f.Note("Its Java stack: %s", strings.Join(r.Stack[:min(len(r.Stack), 6)], " < "))
	}
	if r.VM != "" {
		f.Note("The VM: %s", r.VM)
	}
	if f.Evidence == nil {
		f.Note("The report is cut short before the cause")
	}
	return f
}

// site is the innermost method that is not the JDK's, or "".
func (r *Report) site() string {
	for _, method := range r.Stack {
		if !(profile.Frame{Method: method}).InJDK() {
			return method
		}
	}
	return ""
}

// library reads "C  [libz.so+0x12]  inflate+0x3" as "libz.so (inflate)".
func (r *Report) library() string {
	_, rest, _ := strings.Cut(r.Frame, "[")
	file, function, _ := strings.Cut(rest, "]")
	file, _, _ = strings.Cut(file[strings.LastIndexByte(file, '/')+1:], "+0x")
	function, _, _ = strings.Cut(strings.TrimSpace(function), "+0x")
	switch {
	case file == "":
		return "code of no library"
	case function == "":
		return file
	}
	return file + " (" + function + ")"
}

func (r *Report) explain() (title string, try []string) {
	cause := strings.Join(r.Cause, "\n")
	usesUnsafe := strings.Contains(r.Frame, "Unsafe") || len(r.Stack) > 0 && strings.Contains(r.Stack[0], ".Unsafe.")
	switch {
	case containsAny(cause, "OutOfMemory encountered", "OutOfMemoryError"):
		_, area, _ := strings.Cut(cause, "OutOfMemory encountered")
		area, _, _ = strings.Cut(area, "\n")
		return "Crash on request, at an OutOfMemoryError" + area,
			[]string{"-XX:+HeapDumpOnOutOfMemoryError, and gojdoctor on that dump, to see what filled it"}
	case containsAny(cause, "insufficient memory", "out of memory", "cannot allocate memory"):
		return "Crash for want of native memory", []string{
			"lower -Xmx, or raise the limits on memory, address space and threads",
			"gojdoctor PID on the running VM, to see what grows outside the heap",
		}
	case r.Sent:
		return "Crash on a signal that a process sent", []string{"find who sent it, such as a watchdog or an operator"}
	case usesUnsafe:
		return "Crash in a use of Unsafe", []string{"check the address, and that the memory was not freed or unmapped"}
	case strings.HasPrefix(r.Frame, "C "), strings.Contains(cause, "is in no library"):
		return "Crash in native code, in " + r.library(),
			[]string{"-Xcheck:jni, and a later version of the library that made the call"}
	case r.Compiling != "":
		return "Crash of the compiler on " + r.Compiling, []string{"-XX:CompileCommand=exclude," + r.Compiling}
	case strings.HasPrefix(r.Frame, "J "):
		method := javaMethod(r.Frame)
		return "Crash in the compiled code of " + method, []string{
			"look for Unsafe or an unmapped buffer there; else -XX:CompileCommand=exclude," + method,
		}
	case r.InCollector:
		return "Crash in the collector", []string{
			"look for Unsafe or JNI code that damages the heap; else another collector, or a later release",
		}
	}
	title = "Crash within the VM"
	if strings.HasPrefix(r.Frame, "V ") {
		title += ", in " + r.library()
	}
	return title, []string{"a later release; report it with this file if no Unsafe or JNI code is involved"}
}
