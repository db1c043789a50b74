package recorder

import (
	"strings"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/env"
)

// natives are those of a class whose instance methods became static in a later release.
type natives env.Methods

// arguments are a call's, without any receiver.
type arguments struct {
	all   env.Args
	first int
}

func (a arguments) long(i int) int64         { return a.all.Long(a.first + i) }
func (a arguments) int(i int) int            { return int(a.all.Int(a.first + i)) }
func (a arguments) bool(i int) bool          { return a.all.Bool(a.first + i) }
func (a arguments) double(i int) float64     { return a.all.Double(a.first + i) }
func (a arguments) ref(i int) heap.Ref       { return a.all.Ref(a.first + i) }
func (a arguments) handle(i int) env.Handle  { return a.all.Handle(a.first + i) }
func (a arguments) class(i int) *class.Class { return a.all.Class(a.first + i) }

// function takes a name and one descriptor, or several of them with spaces between.
func (n natives) function(methods string, run func(t *env.Thread, a arguments) env.Value) {
	for method := range strings.FieldsSeq(methods) {
		env.Methods(n).Add(method, func(t *env.Thread, all env.Args) env.Value {
			if t.TopFrame().Method().IsStatic() {
				return run(t, arguments{all, 0})
			}
			return run(t, arguments{all, 1})
		})
	}
}

func (n natives) procedure(methods string, run func(t *env.Thread, a arguments)) {
	n.function(methods, func(t *env.Thread, a arguments) env.Value {
		run(t, a)
		return env.Void
	})
}

// textOf is empty for null.
func textOf(t *env.Thread, s heap.Ref) string {
	if s == 0 {
		return ""
	}
	return t.String(s)
}

func textsOf(t *env.Thread, array heap.Ref) []string {
	all := make([]string, array.Length())
	for i := range all {
		all[i] = textOf(t, t.Element(array, i))
	}
	return all
}
