package masm

import "slices"

// Binder makes labels and places them, as the encoder of each processor does with its own type of label.
type Binder[L ~int32] interface {
	NewLabel() L
	Bind(l L)
}

// Tail holds what a back end writes after the body: rare code, and the constants and roots that are read from memory.
type Tail[L ~int32] struct {
	deferred []deferred[L]
	literals []literal[L]
}

type deferred[L ~int32] struct {
	label L
	write func()
}

type literal[L ~int32] struct {
	Operand
	label L
}

// Defer returns the place of some code that WriteDeferred will ask write for.
func (t *Tail[L]) Defer(code Binder[L], write func()) L {
	label := code.NewLabel()
	t.deferred = append(t.deferred, deferred[L]{label, write})
	return label
}

// WriteDeferred writes what has been deferred so far, and what that defers in turn.
func (t *Tail[L]) WriteDeferred(code Binder[L]) {
	for len(t.deferred) > 0 {
		next := t.deferred[0]
		t.deferred = t.deferred[1:]
		code.Bind(next.label)
		next.write()
	}
}

// Literal returns the place of a root, or of a constant's eight bytes.
func (t *Tail[L]) Literal(code Binder[L], o Operand) L {
	i := slices.IndexFunc(t.literals, func(l literal[L]) bool { return l.Operand == o })
	if i < 0 {
		i = len(t.literals)
		t.literals = append(t.literals, literal[L]{o, code.NewLabel()})
	}
	return t.literals[i].label
}

// WriteConstants writes the constants among the literals so far, and forgets them.
func (t *Tail[L]) WriteConstants(code Binder[L], write func(bits int64)) {
	t.literals = slices.DeleteFunc(t.literals, func(l literal[L]) bool {
		if l.Kind == Constant {
			code.Bind(l.label)
			write(l.Value)
		}
		return l.Kind == Constant
	})
}

// PlaceRoots moves the label of each root to its entry in a table at an offset. It follows WriteConstants.
func (t *Tail[L]) PlaceRoots(table int, move func(l L, offset int)) {
	for _, l := range t.literals {
		move(l.label, table+int(Int32)*int(l.Value))
	}
}
