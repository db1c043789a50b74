package env

import (
	"errors"
	"fmt"

	"govm/gc/heap"
	"govm/runtime/class"
)

// The exceptions that several packages throw.
const (
	IllegalMonitorState  = "java/lang/IllegalMonitorStateException"
	NoClassDefFound      = "java/lang/NoClassDefFoundError"
	NullPointerException = "java/lang/NullPointerException"
	OutOfMemoryError     = "java/lang/OutOfMemoryError"
	Throwable            = "java/lang/Throwable"
)

var (
	ThrowableMessage = RefField{Class: Throwable, Name: "detailMessage"}
	ThrowableCause   = RefField{Class: Throwable, Name: "cause"}
)

// Thrown is the panic that carries a Java exception through Go code. The exception is the thread's pending one.
type Thrown struct{}

// CatchThrown takes what recover returned, and goes on panicking unless it is a Java exception.
func CatchThrown(recovered any) {
	if _, isJava := recovered.(Thrown); !isJava && recovered != nil {
		panic(recovered)
	}
}

// Rethrow throws an exception object. It does not return.
func (t *Thread) Rethrow(exception Handle) {
	t.Pending = exception.Ref()
	panic(Thrown{})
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
		t.Throw(NullPointerException, "")
	}
	return r
}

// NewException makes an exception of a library class. An empty message stands for none.
func (t *Thread) NewException(className, message string) Handle {
	if !t.VM.Known.CanThrow {
		t.VM.FailToStart(class.Dotted(className) + ": " + message)
	}
	if message == "" {
		return t.New(className, "()V")
	}
	return t.New(className, "(Ljava/lang/String;)V", t.NewString(message))
}

// ThrowWithCause is Throw for an exception that has a cause.
func (t *Thread) ThrowWithCause(className, message string, cause Handle) {
	exception := t.NewException(className, message)
	ThrowableCause.Assign(t, exception, cause)
	t.Rethrow(exception)
}

// Try runs f and returns the exception that it threw, or null. Handles that f made stay good.
func (t *Thread) Try(f func()) (exception Handle) {
	returned := false
	defer func() {
		if !returned {
			CatchThrown(recover())
			exception, t.Pending = t.Handle(t.Pending), 0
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
	return c != nil && InstanceOf(object.Ref(), c)
}

// NewStackOverflow runs no Java code, for which there is no room.
func (t *Thread) NewStackOverflow() Handle {
	if t.VM.Known.StackOverflow == nil {
		t.VM.FailToStart("java.lang.StackOverflowError")
	}
	exception := t.Allocate(t.VM.Known.StackOverflow)
	t.FillInStackTrace(exception)
	return exception
}

// DescribeException describes an exception as Throwable.toString does, without running Java code.
func (t *Thread) DescribeException(exception Handle) error {
	text := class.Of(exception.Ref()).String()
	if message := ThrowableMessage.Get(t, exception.Ref()); message != 0 {
		text += ": " + t.String(message)
	}
	return errors.New(text)
}
