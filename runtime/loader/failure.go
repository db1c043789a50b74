package loader

import (
	"govm/runtime/class"
	"govm/runtime/env"
)

// failureOf records what is needed to throw the exception's like again, for as long as p lasts.
func failureOf(t *env.Thread, p *class.Pool, exception env.Handle) *class.Failure {
	failure := &class.Failure{Class: class.Of(exception.Ref())}
	if message := env.ThrowableMessage.Get(t, exception.Ref()); message != 0 {
		failure.Message = new(t.String(message))
	}
	if cause := env.ThrowableCause.Get(t, exception.Ref()); cause != exception.Ref() {
		failure.Cause = AddConstant(t, p, t.Handle(cause))
	}
	AddConstant(t, p, env.Mirror{Class: failure.Class})
	return failure
}

func throwFailure(t *env.Thread, p *class.Pool, failure *class.Failure) {
	exception := t.Allocate(failure.Class)
	t.Call(t.MethodOf(t.Class(env.Throwable), "<init>", "()V"), exception)
	if failure.Message != nil {
		env.ThrowableMessage.Assign(t, exception, t.NewString(*failure.Message))
	}
	if failure.Cause != 0 {
		env.ThrowableCause.Set(t, exception.Ref(), Constant(t, p.Class, failure.Cause-1))
	}
	t.Rethrow(exception)
}
