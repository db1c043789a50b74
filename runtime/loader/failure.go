package loader

import (
	"fmt"

	"govm/runtime/class"
	"govm/runtime/classfile"
	"govm/runtime/env"
)

// A Failure describes an exception and never holds it: its backtrace would keep every class on the stack loaded.

const fromMessage = "(Ljava/lang/String;)V"

// failureOf records what is needed to throw the exception's like again, for as long as p lasts.
func failureOf(t *env.Thread, p *class.Pool, exception env.Handle) *class.Failure {
	failure := &class.Failure{Class: class.Of(exception.Ref()), Message: messageOf(t, exception)}
	cause := t.Handle(env.ThrowableCause.Get(t, exception.Ref()))
	if !cause.IsNull() && cause.Ref() != exception.Ref() {
		failure.Cause = &class.Failure{Class: lastingKind(class.Of(cause.Ref())), Message: messageOf(t, cause)}
	}
	AddConstant(t, p, env.Mirror{Class: failure.Class})
	return failure
}

func messageOf(t *env.Thread, exception env.Handle) *string {
	if message := env.ThrowableMessage.Get(t, exception.Ref()); message != 0 {
		return new(t.String(message))
	}
	return nil
}

// lastingKind returns the nearest class of exception that is never unloaded, and can be made from a message.
func lastingKind(c *class.Class) *class.Class {
	for c.Record.Unloadable || c.Flags.Has(classfile.Abstract) || c.Method(classfile.Constructor, fromMessage) == nil {
		c = c.Super
	}
	return c
}

// recordInitFailure prepares the error for later uses of c. Its cause lacks its trace if there is no room to make that.
func recordInitFailure(t *env.Thread, c *class.Class, exception env.Handle) {
	failure := &class.Failure{Class: t.VM.Known.NoClassDefFound}
	failure.Message = new("Could not initialize class " + c.String())
	t.Try(func() {
		message := fmt.Sprintf("Exception %v [in thread \"%s\"]", t.DescribeException(exception), t.Name())
		failure.Cause = &class.Failure{Class: t.Class(initializerError), Message: &message}
		getTrace := t.MethodOf(t.Class(env.Throwable), "getStackTrace", "()[Ljava/lang/StackTraceElement;")
		failure.Cause.Trace = AddConstant(t, &c.FirstPool, t.Handle(t.Call(getTrace, exception).Ref()))
	})
	c.Failure.Store(failure)
}

func throwFailure(t *env.Thread, p *class.Pool, failure *class.Failure) {
	exception := t.Allocate(failure.Class)
	t.Call(t.MethodOf(t.Class(env.Throwable), classfile.Constructor, "()V"), exception)
	env.ThrowableMessage.Assign(t, exception, newMessage(t, failure))
	if failure.Cause != nil {
		env.ThrowableCause.Assign(t, exception, newCause(t, p, failure.Cause))
	}
	t.Rethrow(exception)
}

func newCause(t *env.Thread, p *class.Pool, described *class.Failure) env.Handle {
	cause := t.Allocate(described.Class)
	t.Call(described.Class.Method(classfile.Constructor, fromMessage), cause, newMessage(t, described))
	if described.Trace != 0 {
		trace := t.Handle(Constant(t, p.Class, described.Trace-1))
		t.CallVirtual(cause, "setStackTrace", "([Ljava/lang/StackTraceElement;)V", trace)
	}
	return cause
}

func newMessage(t *env.Thread, failure *class.Failure) env.Arg {
	if failure.Message == nil {
		return env.Null
	}
	return t.NewString(*failure.Message)
}
