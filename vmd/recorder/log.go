package recorder

import (
	"strings"

	"govm/runtime/env"
	"govm/vmd/gclog"
)

func (r *Recorder) logError(message string) {
	r.daemon.Log.Recorder("JFR", gclog.RecorderError, message)
}

func (r *Recorder) logNatives(n natives) {
	const logTag = "jdk/jfr/internal/LogTag"
	// tags has the library's names by their numbers. It is complete before anything is logged.
	tags := make(map[int]string)
	n.procedure("subscribeLogLevel(L"+logTag+";I)V", func(t *env.Thread, a arguments) {
		name := t.String(t.CallVirtual(a.handle(0), "name", "()Ljava/lang/String;").Ref())
		tags[a.int(1)] = name
		level := env.MustField(t.Class(logTag), "tagSetLevel")
		t.SetField(level, a.ref(0), env.Int(r.daemon.Log.RecorderLevel(name)))
	})
	n.procedure("log(IILjava/lang/String;)V", func(t *env.Thread, a arguments) {
		tag, level := tags[a.int(0)], a.int(1)
		message := textOf(t, a.ref(2))
		t.Blocked(func() { r.daemon.Log.Recorder(tag, level, message) })
	})
	n.procedure("logEvent(I[Ljava/lang/String;Z)V", func(t *env.Thread, a arguments) {
		tag, level := "JFR_EVENT", a.int(0)
		if isSystem := a.bool(2); isSystem {
			tag = "JFR_SYSTEM_EVENT"
		}
		message := strings.Join(textsOf(t, a.ref(1)), "\n")
		t.Blocked(func() { r.daemon.Log.Recorder(tag, level, message) })
	})
	n.procedure("uncaughtException(Ljava/lang/Thread;Ljava/lang/Throwable;)V", func(t *env.Thread, a arguments) {
		r.logError(t.DescribeException(a.handle(1)).Error())
	})
}
