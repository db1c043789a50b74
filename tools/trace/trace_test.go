package trace

import (
	"bytes"
	"strings"
	"testing"
	"time"

	"govm/internal/must"
	"govm/tools/jfr"
	"govm/tools/output"
)

func TestParametersAreSpeltAsInSource(t *testing.T) {
	for descriptor, want := range map[string]string{
		"()V": "()", "(I[[JLa/B;[La/B$C;Z)La/B;": "(int, long[][], a.B, a.B$C[], boolean)", "(La": "(a)",
	} {
		if got := parameters(descriptor); got != want {
			t.Errorf("%s: %s", descriptor, got)
		}
	}
}

func TestARequestNamesOneMethod(t *testing.T) {
	for _, name := range []string{"a.B", "::run", "a.B::run(int)", "a.B::run;c.D", "@a.B::run"} {
		if _, err := NewRequest(name, 1, 1); err == nil {
			t.Errorf("%s was taken", name)
		}
	}
}

// oneCall is a recording in which a.B.run(int) takes a millisecond.
func oneCall() []byte {
	const text = "java.lang.String"
	w := jfr.NewWriter()
	w.Define("Class", jfr.Field{Name: "name", Type: text})
	w.Define("Method", jfr.Field{Name: "type", Type: "Class"},
		jfr.Field{Name: "name", Type: text}, jfr.Field{Name: "descriptor", Type: text})
	field := jfr.Field{Name: "method", Type: "Method"}
	w.DefineEvent("jdk.MethodTrace", field, jfr.Field{Name: "duration", Type: jfr.Timespan})
	w.DefineEvent("jdk.MethodTiming", field, jfr.Field{Name: "invocations", Type: "long"})
	method := func() jfr.Record { return jfr.Record{}.Text("a/B").Text("run").Text("(I)V") }
	w.Event("jdk.MethodTrace", 0, method().Int(1e6))
	w.Event("jdk.MethodTiming", 0, method().Int(1))
	return w.Bytes(time.Unix(1, 0), time.Second)
}

func FuzzRecordedCalls(f *testing.F) {
	request := must.Get(NewRequest("a.B::run", time.Second, 1))
	reportOn := func(recording []byte) string {
		var text strings.Builder
		if calls, err := readRecording(bytes.NewReader(recording), time.Unix(1, 0), request); err == nil {
			must.Succeed(Write(output.New(&text, output.Plain), 1, calls))
			must.Succeed(Write(output.New(&text, output.JSON), 1, calls))
		}
		return text.String()
	}
	if got := reportOn(oneCall()); !strings.HasPrefix(got, "a.B.run(int)\n1 calls in 1.0 s") {
		f.Fatal(got)
	}
	f.Add(oneCall())
	f.Fuzz(func(t *testing.T, recording []byte) {
		if got := reportOn(recording); strings.ContainsAny(got, "\x1b\r\a") {
			t.Errorf("%q", got)
		}
	})
}
