package crashes

import (
	"slices"
	"strings"
	"testing"

	"govm/tools/secret"
)

const hotSpot = `#
# A fatal error has been detected by the Java Runtime Environment:
#  SIGSEGV (0xb) at pc=0x7f, pid=1, tid=2
# Problematic frame:
# C  [libcodec.so+0x12]  decode+0x3

Command Line: -Dpassword=hunter2 App hunter2

Current thread (0x7f):  JavaThread "worker" [_thread_in_native]

Java frames: (J=compiled Java code, j=interpreted, Vv=VM code)
J 12 c2 java.util.Optional.map(I)V (9 bytes) @ 0x7f
j  shop.Codec.read(I)V+2

Register to memory mapping:

RAX=0x1 is an oop: java.lang.String

 - string: "hunter2"

Instructions: (pc=0x7f)

Environment Variables:
DB=hunter2
`

const govmd = `# govmd's crash report for process 1
# SIGSEGV at pc=0x7f, address 0x0, thread 2
# C  [/opt/libcodec.so+0x12]  decode+0x3

--- VM
Command: govmd -cp a App hunter2

--- The failing Java thread
"worker" tid 2
	at shop/Codec.read(Codec.java:3)
`

func scanText(text string) *Report { return Scan(slices.Values(strings.Split(text, "\n"))) }

func TestTheCauseIsNamedAndNoSecretKept(t *testing.T) {
	const native = "Crash in native code, in libcodec.so (decode), under shop.Codec.read"
	requested := strings.Replace(hotSpot, "SIGSEGV", "fatal error: OutOfMemory encountered: Metaspace\n#", 1)
	for text, want := range map[string]string{
		hotSpot: native, govmd: native,
		requested: "OutOfMemoryError: Metaspace",
		"# There is insufficient memory for the Java Runtime Environment to continue.": "native memory",
	} {
		r := scanText(text)
		if got := r.Finding().Title; !strings.Contains(got, want) {
			t.Errorf("want %s, got %s", want, got)
		}
		if masked := r.Masked(secret.NewMasker()); strings.Contains(masked, "hunter2") {
			t.Error(masked)
		}
	}
}

func FuzzCrashReports(f *testing.F) {
	f.Add(hotSpot)
	f.Add(govmd)
	f.Fuzz(func(t *testing.T, text string) {
		if r := scanText(text); r != nil && (r.Finding().Title == "" || r.Masked(secret.NewMasker()) == "") {
			t.Error("no title, or no text")
		}
	})
}
