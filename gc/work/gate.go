package work

import (
	"sync"
	"sync/atomic"
)

// Gate keeps a collector's background thread out of pauses. That thread works between Enter and Leave, and calls
// Yield often; a pause runs between Shut and Open. Whatever only these two touch needs no other lock.
type Gate struct {
	// Wanted is set while a pause waits for the thread. It may be a trace's interrupt flag.
	Wanted *atomic.Bool

	// turn makes a thread that yields wait behind the pause.
	turn, inside sync.Mutex
	shut         bool
}

// Shut waits until the thread has yielded or left.
func (g *Gate) Shut() {
	g.turn.Lock()
	g.Wanted.Store(true)
	g.inside.Lock()
	g.Wanted.Store(false)
	g.shut = true
}

// IsShut tells code that runs with the world stopped whether it was called from inside a pause.
func (g *Gate) IsShut() bool { return g.shut }

// Open lets the thread go on.
func (g *Gate) Open() {
	g.shut = false
	g.inside.Unlock()
	g.turn.Unlock()
}

// Enter waits for the end of any pause.
func (g *Gate) Enter() {
	g.turn.Lock()
	defer g.turn.Unlock()
	g.inside.Lock()
}

// Leave lets pauses go ahead.
func (g *Gate) Leave() { g.inside.Unlock() }

// Yield gives way to a pause that waits.
func (g *Gate) Yield() {
	if g.Wanted.Load() {
		g.Leave()
		g.Enter()
	}
}
