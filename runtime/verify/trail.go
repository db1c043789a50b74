package verify

import (
	"bytes"
	"slices"
	"strings"

	"govm/runtime/classfile"
)

// Trail is what verifying a class has asked of its Hierarchy, in order, with the answers. The verifier looks at nothing
// else but the file. So the same file passes wherever the answers are the same, and asking loads the same classes.
//
// A question is its kind, its answer and its names. Each of those ends in a zero, which modified UTF-8 never has.
// A second zero ends the question.
type Trail []byte

const (
	askInterface, askSubclass, askProtected, askHidden = "I", "S", "P", "H"
	yes, no, end                                       = "y", "n", "\x00"
	between                                            = end + end
	// longestTrail bounds the search for a question that has been asked before.
	longestTrail = 16 << 10
)

// Record is Class, and also returns the trail of a class that passes. That is nil if it would be too long.
func Record(file *classfile.File, env Hierarchy) (Trail, error) {
	r := recorder{env: env, trail: Trail(between)}
	if err := Class(file, &r); err != nil || len(r.trail) > longestTrail {
		return nil, err
	}
	return slices.Clone(r.trail), nil
}

type recorder struct {
	env   Hierarchy
	trail Trail
}

func (r *recorder) note(kind string, answer bool, names ...string) bool {
	start := len(r.trail)
	if start > longestTrail {
		return answer
	}
	word := no
	if answer {
		word = yes
	}
	r.trail = append(r.trail, kind+word...)
	for _, name := range names {
		r.trail = append(append(r.trail, end...), name...)
	}
	r.trail = append(r.trail, between...)
	if bytes.Contains(r.trail[:start], r.trail[start-len(between):]) {
		r.trail = r.trail[:start]
	}
	return answer
}

func (r *recorder) IsHidden() bool { return r.note(askHidden, r.env.IsHidden()) }

func (r *recorder) IsInterface(name string) bool {
	return r.note(askInterface, r.env.IsInterface(name), name)
}

func (r *recorder) IsSubclass(name, ancestor string) bool {
	return r.note(askSubclass, r.env.IsSubclass(name, ancestor), name, ancestor)
}

func (r *recorder) IsProtected(class, member, descriptor string) bool {
	return r.note(askProtected, r.env.IsProtected(class, member, descriptor), class, member, descriptor)
}

// Holds asks the questions again, until an answer differs. Class would have asked those too.
func (t Trail) Holds(env Hierarchy) bool {
	rest := string(t[len(between):])
	next := func() (word string) {
		word, rest, _ = strings.Cut(rest, end)
		return word
	}
	for rest != "" {
		question := next()
		var answer bool
		switch question[:1] {
		case askInterface:
			answer = env.IsInterface(next())
		case askSubclass:
			answer = env.IsSubclass(next(), next())
		case askProtected:
			answer = env.IsProtected(next(), next(), next())
		default:
			answer = env.IsHidden()
		}
		if answer != (question[1:] == yes) {
			return false
		}
		next()
	}
	return true
}
