package jni

import (
	"math"

	"govm/runtime/cc"
	"govm/runtime/class"
	"govm/runtime/env"
	"govm/runtime/loader"
)

// dispatch is how a function of the Call families chooses its method.
type dispatch uint8

const (
	virtual dispatch = iota
	nonvirtual
	static
	construct
)

// idIndex returns which argument is the jmethodID. Java's arguments follow it.
func (d dispatch) idIndex() int {
	if d == nonvirtual {
		return 3
	}
	return 2
}

// form is how C passes Java's arguments.
type form uint8

const (
	variadic form = iota
	vaList
	jvalues
)

func callFamily(prefix, parameters string, d dispatch) (rows []row) {
	for _, letter := range []byte(valueTypes + "V") {
		rows = append(rows, callForms(prefix+typeName(letter)+"Method", parameters, d, letter)...)
	}
	return rows
}

func callForms(name, parameters string, d dispatch, letter byte) (rows []row) {
	traits := callsJava
	if d == construct { // whose result shows a failure
		traits = 0
	}
	for f, suffix := range [...]string{variadic: "", vaList: "V", jvalues: "A"} {
		run := func(e *Env, a arguments) uint64 { return e.callJava(a, d, form(f), letter) }
		quick := &quickCall{d, form(f), letter}
		rows = append(rows, row{name + suffix, run, parameters, traits, letter, quick.run})
	}
	return rows
}

func (e *Env) callJava(a arguments, d dispatch, f form, letter byte) uint64 {
	t := e.Thread
	entry := methodIDs.get(a.Pointer(d.idIndex()))
	if entry == nil {
		t.Throw(noSuchMethod, "")
	}
	if !e.stack.HasRoom(a.Incoming) {
		t.Rethrow(t.NewStackOverflow())
	}
	e.allowDirectCalls()
	m := entry.target.Load()
	var receiver env.Handle
	switch {
	case d == construct:
		receiver = e.allocate(e.Class(a.object(1)))
	case m.IsStatic():
		t.Initialize(m.Class)
	default:
		receiver = e.Handle(a.object(1))
		t.NonNull(receiver.Ref())
		if d == virtual {
			m = loader.Dispatch(t, class.Of(receiver.Ref()), m)
		}
	}
	// No safepoint comes between here and the call, so the references may be raw.
	args := e.readArguments(a, d.idIndex()+1, f, entry.parameters)
	e.values[0] = receiver.Value()
	if m.IsStatic() {
		args = args[1:]
	}
	result := t.Call(m, args...)
	switch {
	case d == construct:
		return uint64(e.Local(receiver.Ref()))
	case letter == 'L' && entry.result != 'L':
		return 0
	}
	return e.bits(letter, result)
}

// javaArguments reads what C passes to a method.
type javaArguments struct {
	list cc.VaList
	// jvalue is the next one's address, or 0 if they are in list.
	jvalue uintptr
}

// start begins with the function's argument number first.
func (j *javaArguments) start(a arguments, first int, f form) {
	switch f {
	case variadic:
		j.list = a.Variadic(first)
	case vaList:
		j.list = a.VaList(first)
	default:
		j.jvalue = a.Pointer(first)
	}
}

func (j *javaArguments) next(letter byte) (bits uint64) {
	switch {
	case j.jvalue != 0:
		bits = *at[uint64](j.jvalue)
		j.jvalue += 8
		return bits
	case letter == 'F':
		return uint64(env.Float(float32(math.Float64frombits(j.list.Next(cc.Floating)))))
	}
	return j.list.Next(kindOf(letter))
}

// readArguments converts the arguments that start at first, and leaves room for a receiver before them.
func (e *Env) readArguments(a arguments, first int, f form, parameters string) []env.Arg {
	values, args := e.Arguments(1 + len(parameters))
	var given javaArguments
	if parameters != "" {
		given.start(a, first, f)
	}
	for i := range len(parameters) {
		bits := given.next(parameters[i])
		if parameters[i] == 'L' && e.Thread.VM.CheckJNI {
			e.checkReference(Object(bits))
		}
		values[1+i] = e.value(parameters[i], bits)
	}
	return args
}

// Arguments returns room for the arguments of the thread's next call of Java: values to fill in, and args to pass.
func (e *Env) Arguments(count int) (values []env.Value, args []env.Arg) {
	if len(e.values) < count {
		e.values = make([]env.Value, count)
		e.arguments = make([]env.Arg, len(e.values))
		for i := range e.values {
			e.arguments[i] = &e.values[i]
		}
	}
	return e.values[:count], e.arguments[:count]
}

func (e *Env) allocate(c *class.Class) env.Handle {
	const instantiation = "java/lang/InstantiationException"
	if c.File == nil {
		e.Thread.Throw(instantiation, c.String())
	}
	e.Thread.CheckInstantiable(c, instantiation)
	return e.Thread.Allocate(c)
}

func allocObject(e *Env, a arguments) uint64 { return e.local(e.allocate(e.Class(a.object(1)))) }

// local returns a new local reference as a function's result.
func (e *Env) local(object env.Arg) uint64 { return uint64(e.Local(object.Value().Ref())) }
