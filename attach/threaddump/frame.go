package threaddump

import (
	"strconv"
	"strings"

	"govm/attach/report"
	pb "govm/proto/govmv1"
)

// parseFrame reads HotSpot's "a.B.c(module/B.java:1)" and a stack trace's "loader/module/a.B.c(B.java:1)".
func parseFrame(text string) *pb.Frame {
	f := &pb.Frame{}
	method, place, _ := report.CutLast(strings.TrimSuffix(text, ")"), "(")
	if strings.Contains(method, ")") { // JRockit adds the method's descriptor
		method, _, _ = strings.Cut(method, "(")
	}
	f.ClassName, f.Method, _ = report.CutLast(method, ".")
	f.Module, f.ClassName = cutModule(f.ClassName)
	if module, rest, ok := report.CutLast(place, "/"); ok {
		f.Module, place = module, rest
	}
	switch place {
	case "Native Method", "Native method":
		f.Native = true
	case "Unknown Source":
	default:
		file, digits, _ := report.CutLast(place, ":")
		line, _ := strconv.ParseInt(digits, 10, 32)
		f.File, f.Line = file, int32(line)
	}
	return f
}

// cutModule leaves alone the slash in the name of a hidden class, which a number follows.
func cutModule(name string) (module, class string) {
	end := len(name)
	if before, suffix, ok := report.CutLast(name, "/"); ok && suffix != "" && '0' <= suffix[0] && suffix[0] <= '9' {
		end = len(before)
	}
	prefix, _, ok := report.CutLast(name[:end], "/")
	switch {
	case !ok:
		return "", name
	case !strings.ContainsAny(name[:end], ".@") && !strings.HasSuffix(prefix, "/"): // "java/lang/Object"
		return "", strings.ReplaceAll(name[:end], "/", ".") + name[end:]
	}
	return prefix[strings.LastIndexByte(prefix, '/')+1:], name[len(prefix)+1:]
}

// parseDebuggerFrame reads jhsdb's "a.B.c(long) @bci=8, line=9 (Interpreted frame)", which names no file.
func parseDebuggerFrame(text string) *pb.Frame {
	f := &pb.Frame{}
	text = strings.Replace(strings.Replace(text, ") bci:", ") @bci=", 1), " line:", " line=", 1) // as --mixed has it
	method, _, _ := strings.Cut(text, "(")
	f.ClassName, f.Method, _ = report.CutLast(method, ".")
	_, place, _ := strings.Cut(text, " @bci=")
	if _, rest, ok := strings.Cut(place, "line="); ok {
		digits, _, _ := strings.Cut(rest, " ")
		f.File, f.Line = "Unknown Source", int32(parseID(strings.TrimSuffix(digits, ",")))
	} else {
		f.Native = strings.HasPrefix(place, "0 ") && !strings.Contains(f.ClassName, "$$Lambda")
	}
	return f
}

// isBareFrame tells a frame that has no "at" before it.
func isBareFrame(text string) bool {
	method, _, opened := strings.Cut(text, "(")
	return opened && strings.HasSuffix(text, ")") && strings.Contains(method, ".") && !strings.ContainsAny(method, " :")
}

// isOutermost tells a frame with which a thread starts.
func isOutermost(f *pb.Frame) bool {
	return f.Method == "main" || f.Method == "run" && strings.HasSuffix(f.ClassName, "Thread")
}
