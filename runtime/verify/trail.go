package verify

import (
	"slices"
	"strings"
	"sync"

	"govm/runtime/classfile"
)

// Trail is what verifying a class has asked of its Hierarchy, in order, with the answers. The verifier looks at nothing
// else but the file. So the same file passes wherever the answers are the same, and asking loads the same classes.
//
// A question is a byte for its kind, one for its answer, and three names. Each name ends in a zero, which modified
// UTF-8 never has.
type Trail []byte

const (
	askHidden byte = iota
	askInterface
	askSubclass
	askProtected
)

const endOfName, yes, no = "\x00", 'y', 'n'

type question struct {
	kind  byte
	names [3]string
}

func (q question) ask(env Hierarchy) bool {
	switch q.kind {
	case askInterface:
		return env.IsInterface(q.names[0])
	case askSubclass:
		return env.IsSubclass(q.names[0], q.names[1])
	case askProtected:
		return env.IsProtected(q.names[0], q.names[1], q.names[2])
	default:
		return env.IsHidden()
	}
}

// recorder asks each question once.
type recorder struct {
	env     Hierarchy
	answers map[question]bool
	trail   Trail
}

var recorders = sync.Pool{New: func() any { return &recorder{answers: map[question]bool{}} }}

// Record is Class, and also returns the trail of a class that passes. That is never empty.
func Record(file *classfile.File, env Hierarchy) (Trail, error) {
	r, _ := recorders.Get().(*recorder)
	defer func() {
		clear(r.answers)
		r.env, r.trail = nil, r.trail[:0]
		recorders.Put(r)
	}()
	r.env = env
	r.IsHidden()
	if err := Class(file, r); err != nil {
		return nil, err
	}
	return slices.Clone(r.trail), nil
}

func (r *recorder) ask(q question) bool {
	if answer, isKnown := r.answers[q]; isKnown {
		return answer
	}
	answer := q.ask(r.env)
	r.answers[q] = answer
	letter := byte(no)
	if answer {
		letter = yes
	}
	r.trail = append(r.trail, q.kind, letter)
	for _, name := range q.names {
		r.trail = append(append(r.trail, name...), endOfName...)
	}
	return answer
}

func (r *recorder) IsHidden() bool { return r.ask(question{kind: askHidden}) }

func (r *recorder) IsInterface(name string) bool {
	return r.ask(question{askInterface, [3]string{name}})
}

func (r *recorder) IsSubclass(name, ancestor string) bool {
	return r.ask(question{askSubclass, [3]string{name, ancestor}})
}

func (r *recorder) IsProtected(class, member, descriptor string) bool {
	return r.ask(question{askProtected, [3]string{class, member, descriptor}})
}

// Holds asks the questions again, until an answer differs. Class would have asked those too.
func (t Trail) Holds(env Hierarchy) bool {
	for rest := string(t); rest != ""; {
		q, answer := question{kind: rest[0]}, rest[1] == yes
		rest = rest[2:]
		for i := range q.names {
			q.names[i], rest, _ = strings.Cut(rest, endOfName)
		}
		if q.ask(env) != answer {
			return false
		}
	}
	return true
}
