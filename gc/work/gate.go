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

// WhileShut runs f between Shut and Open, unless it is called from inside a pause. The world must be stopped.
func (g *Gate) WhileShut(f func()) {
	if !g.shut {
		g.Shut()
		defer g.Open()
	}
	f()
}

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

// Outside lets pauses go ahead while the thread runs f, which may be one of them.
func (g *Gate) Outside(f func()) {
	g.Leave()
	defer g.Enter()
	f()
}

// Yield gives way to a pause that waits.
func (g *Gate) Yield() {
	if g.Wanted.Load() {
		g.Leave()
		g.Enter()
	}
}
