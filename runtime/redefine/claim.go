package redefine

import (
	"slices"
	"sync"

	"govm/runtime/class"
	"govm/runtime/env"
)

// claims has the thread that is redefining each class. Without them, a retransformation could start from bytes that
// another thread is about to replace, and undo its work. A transformer may redefine what its own thread has claimed.
var claims struct {
	mu     sync.Mutex
	owners map[*class.Class]*env.Thread
	// released is closed, and replaced, when classes are given back.
	released chan struct{}
}

// claim waits until no other thread has any of the classes, and returns those that t did not have already.
func claim(t *env.Thread, definitions []Definition) []*class.Class {
	for {
		claimed, wait := tryClaim(t, definitions)
		if wait == nil {
			return claimed
		}
		t.Blocked(func() { <-wait })
	}
}

func tryClaim(t *env.Thread, definitions []Definition) (claimed []*class.Class, wait chan struct{}) {
	claims.mu.Lock()
	defer claims.mu.Unlock()
	if claims.owners == nil {
		claims.owners, claims.released = make(map[*class.Class]*env.Thread), make(chan struct{})
	}
	isTaken := func(d Definition) bool { return claims.owners[d.Class] != nil && claims.owners[d.Class] != t }
	if slices.ContainsFunc(definitions, isTaken) {
		return nil, claims.released
	}
	for _, d := range definitions {
		if claims.owners[d.Class] == nil {
			claims.owners[d.Class] = t
			claimed = append(claimed, d.Class)
		}
	}
	return claimed, nil
}

func release(claimed []*class.Class) {
	claims.mu.Lock()
	defer claims.mu.Unlock()
	for _, c := range claimed {
		delete(claims.owners, c)
	}
	close(claims.released)
	claims.released = make(chan struct{})
}
