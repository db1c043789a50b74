package input

import (
	"bytes"
	"fmt"
	"unicode/utf8"
)

type sign struct{ mark, kind string }

const zipMagic = "PK\x03\x04"

// LooksLike names the kind of a file by its start, with the command that reads it if there is one.
func LooksLike(head []byte) string {
	if kind := binaryKind(head); kind != "" {
		return kind
	}
	const (
		gcLog      = "a GC log (try gojstat -report)"
		threadDump = "a thread dump (try gojstack -group)"
		openJ9Log  = "a GC log of OpenJ9"
		javacore   = "a javacore of OpenJ9"
	)
	for _, s := range [...]sign{
		{"A fatal error has been detected", "a crash report of HotSpot (try gojdoctor)"},
		{"# govmd's crash report", "a crash report of govmd (try gojdoctor)"},
		{"0SECTION", javacore}, {"3XMTHREADINFO", javacore},
		{"Full thread dump", threadDump}, {"java.lang.Thread.State", threadDump},
		{"#instances", "a class histogram (try gojmap -diff)"},
		{`"threadDump"`, threadDump}, {`"threadState"`, threadDump},
		{"<verbosegc", openJ9Log}, {"<gc-start ", openJ9Log}, {"<af type=", openJ9Log}, {"<AF[", openJ9Log},
		{"[memory ]", "a GC log of JRockit"},
		{"][gc", gcLog}, {"[GC ", gcLog}, {"[Full GC ", gcLog},
		{" YGC ", "the output of jstat"},
		{"<!DOCTYPE html", "an HTML page"},
	} {
		if bytes.Contains(head, []byte(s.mark)) {
			return s.kind
		}
	}
	line, _, _ := bytes.Cut(bytes.TrimSpace(head), []byte("\n"))
	if len(line) == 0 {
		return "an empty file"
	}
	return fmt.Sprintf("other text, which starts %.60q", bytes.TrimSpace(line))
}

func binaryKind(head []byte) string {
	for _, s := range [...]sign{
		{"JAVA PROFILE", "a heap dump (try gojmap -analyze)"},
		{"FLR\x00", "a flight recording (try gojstack -profile)"},
		{"\xca\xfe\xc0\xc0", "a counter file (try gojstat file:///PATH)"}, {"\xca\xfe\xba\xbe", "a class file"},
		{"\x00\x12portable heap dump", "a portable heap dump (.phd) of OpenJ9"},
		{zipMagic, "a zip or jar archive"}, {"\x7fELF", "a program or core file"},
		{"\xfd7zXZ", "data compressed with xz"}, {"\x28\xb5\x2f\xfd", "data compressed with zstd"},
		{"BZh9", "data compressed with bzip2"},
	} {
		if bytes.HasPrefix(head, []byte(s.mark)) {
			return s.kind
		}
	}
	head = bytes.TrimLeft(head, "\x00")
	head = head[:min(len(head), 512)]
	if bytes.Contains(head, []byte{0}) && !utf8.Valid(head) {
		return "binary data"
	}
	return ""
}
