package jni

import (
	"fmt"
	"os"

	"govm/runtime/cc"
	"govm/runtime/classfile"
	"govm/runtime/env"
	"govm/runtime/stack"
)

func throw(e *Env, a arguments) uint64 {
	e.pending = e.nonNull(a.object(1))
	return ok
}

func throwNew(e *Env, a arguments) uint64 {
	t, c := e.Thread, e.Class(a.object(1))
	exception := e.allocate(c)
	descriptor, args := "()V", []env.Arg{exception}
	if a.Int[2] != 0 {
		descriptor, args = "(Ljava/lang/String;)V", append(args, e.stringAt(a.Pointer(2)))
	}
	constructor := c.Method("<init>", descriptor)
	if constructor == nil {
		t.Throwf(noSuchMethod, "%s: method '%s' not found", c, classfile.JavaMethod("<init>", descriptor))
	}
	t.Call(constructor, args...)
	e.pending = exception.Ref()
	return ok
}

func exceptionOccurred(e *Env, _ arguments) uint64 { return uint64(e.Local(e.pending)) }

// exceptionCheck needs no running thread: a collection may change the reference, but not whether it is null.
func exceptionCheck(e *Env, _ arguments) uint64 { return truth(e.pending != 0) }

func exceptionClear(e *Env, _ arguments) uint64 {
	e.pending = 0
	return 0
}

func exceptionDescribe(e *Env, _ arguments) uint64 {
	t := e.Thread
	exception := t.Handle(e.pending)
	e.pending = 0
	if !exception.IsNull() {
		fmt.Fprintf(os.Stderr, "Exception in thread \"%s\" ", t.Name())
		t.Try(func() { t.CallVirtual(exception, "printStackTrace", "()V") })
	}
	return 0
}

func fatalError(e *Env, a arguments) uint64 {
	e.fatal(a.text(1))
	return 0
}

// fatal prints the message and the Java stack, and aborts. The thread is running.
func (e *Env) fatal(message string) {
	report(e.Thread, "FATAL ERROR in native method: "+message)
	e.Thread.EnterSafe()
	abort()
}

func abort() { cc.Call(cc.Default.Lookup("abort")) }

func report(t *env.Thread, text string) {
	for f := range t.Frames() {
		m := f.Method()
		place := "Native Method"
		if f.Scope != nil || f.Body() != nil {
			place = fmt.Sprintf("%s:%d", m.Class.File.SourceFile(), stack.Line(m, f.Location().BCI()))
		}
		text += fmt.Sprintf("\n\tat %s.%s(%s)", m.Class, m.Name, place)
	}
	_, _ = fmt.Fprintln(t.VM.Output, text) // there is nobody else to tell
}
