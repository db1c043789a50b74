package vm

import (
	"errors"
	"fmt"

	"govm/gc/heap"
	"govm/runtime/class"
)

const (
	nullPointerException = "java/lang/NullPointerException"
	outOfMemoryError     = "java/lang/OutOfMemoryError"
	throwable            = "java/lang/Throwable"
)

var (
	throwableMessage = RefField{Class: throwable, Name: "detailMessage"}
	throwableCause   = RefField{Class: throwable, Name: "cause"}
)

// thrown is the panic that carries a Java exception through Go code. The exception is the thread's pending one.
type thrown struct{}

// catchThrown takes what recover returned, and goes on panicking unless it is a Java exception.
func catchThrown(recovered any) {
	if _, isJava := recovered.(thrown); !isJava && recovered != nil {
		panic(recovered)
	}
}

// Rethrow throws an exception object. It does not return.
func (t *Thread) Rethrow(exception Handle) {
	t.pending = exception.Ref()
	panic(thrown{})
}

// Throw throws a new exception of a library class. An empty message stands for none. It does not return.
func (t *Thread) Throw(className, message string) { t.Rethrow(t.NewException(className, message)) }

// Throwf is Throw with a formatted message.
func (t *Thread) Throwf(className, format string, args ...any) {
	t.Throw(className, fmt.Sprintf(format, args...))
}

// Check throws the Java error that err stands for, if it is not nil.
func (t *Thread) Check(err error) {
	if err == nil {
		return
	}
	if java, ok := errors.AsType[*class.Error](err); ok {
		t.Throw(java.Class, java.Message)
	}
	t.Throw("java/lang/InternalError", err.Error())
}

// NonNull returns r, or throws NullPointerException.
func (t *Thread) NonNull(r heap.Ref) heap.Ref {
	if r == 0 {
		t.Throw(nullPointerException, "")
	}
	return r
}

// NewException makes an exception of a library class. An empty message stands for none.
func (t *Thread) NewException(className, message string) Handle {
	if !t.VM.known.canThrow {
		t.VM.failToStart(class.Dotted(className) + ": " + message)
	}
	if message == "" {
		return t.New(className, "()V")
	}
	return t.New(className, "(Ljava/lang/String;)V", t.NewString(message))
}

// ThrowWithCause is Throw for an exception that has a cause.
func (t *Thread) ThrowWithCause(className, message string, cause Handle) {
	exception := t.NewException(className, message)
	throwableCause.Assign(t, exception, cause)
	t.Rethrow(exception)
}

// Try runs f and returns the exception that it threw, or null. Handles that f made stay good.
func (t *Thread) Try(f func()) (exception Handle) {
	returned := false
	defer func() {
		if !returned {
			catchThrown(recover())
			exception, t.pending = t.Handle(t.pending), 0
		}
	}()
	f()
	returned = true
	return Handle{}
}

// IsInstance reports whether an object, which may be null, is an instance of the named library class.
func (t *Thread) IsInstance(object Handle, className string) bool {
	if object.IsNull() {
		return false
	}
	// A class that is not loaded has no instances. Loading it could fail for the very reason that the object reports.
	c := t.VM.Boot.Find(className)
	return c != nil && isInstance(object.Ref(), c)
}

// failureOf records what is needed to throw the exception's like again, for as long as c is loaded.
func (t *Thread) failureOf(c *class.Class, exception Handle) *class.Failure {
	failure := &class.Failure{Class: class.Of(exception.Ref())}
	if message := throwableMessage.Get(t, exception.Ref()); message != 0 {
		failure.Message = new(t.String(message))
	}
	if cause := throwableCause.Get(t, exception.Ref()); cause != exception.Ref() {
		failure.Cause = t.addConstant(c, t.Handle(cause))
	}
	t.addConstant(c, Mirror{failure.Class})
	return failure
}

func (t *Thread) throwFailure(c *class.Class, failure *class.Failure) {
	exception := t.Allocate(failure.Class)
	t.Call(t.method(t.Class(throwable), "<init>", "()V"), exception)
	if failure.Message != nil {
		throwableMessage.Assign(t, exception, t.NewString(*failure.Message))
	}
	if failure.Cause != 0 {
		throwableCause.Set(t, exception.Ref(), t.constant(c, failure.Cause-1))
	}
	t.Rethrow(exception)
}

// newStackOverflow runs no Java code, for which there is no room.
func (t *Thread) newStackOverflow() Handle {
	if t.VM.known.stackOverflow == nil {
		t.VM.failToStart("java.lang.StackOverflowError")
	}
	exception := t.Allocate(t.VM.known.stackOverflow)
	t.FillInStackTrace(exception)
	return exception
}
