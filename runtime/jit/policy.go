package jit

import (
	"errors"
	"maps"
	"math"
	"slices"

	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/code"
	"govm/runtime/event"
	"govm/runtime/jit/abi"
	"govm/runtime/meta"
)

// A method is hot once enough samples have found it. It then has a unit, and each way into it, its start or a loop,
// goes from having no code to being queued to having code. When that is retired, the method has to warm up again.
//
// Invariant: an entry's blob is never retired, and all other blobs are.

var errOutdated = errors.New("a class was loaded or changed meanwhile")

// unit is what the compiler remembers of a method that has been hot.
type unit struct {
	method *class.Method
	// The unit's own entry is the method's start.
	entry
	loops map[loopKey]*entry
	// samples is how many samples have found the method since it was hot; it orders the queue.
	samples int
	// restored has the IDs of the records that have been installed.
	restored []uint32
	// loopEntries counts the frames that have switched to code at a loop since the method was last queued.
	loopEntries int
	// hoistFailures counts the failures of guards hoisted from each loop, in this method or one inlined into it.
	hoistFailures map[heap.Meta]int
	failed        bool
	// thorough is set once its code has stayed hot, and staysQuick once a thorough compilation has failed.
	thorough, staysQuick bool
	// unplacedSize is the size of code that found no room in the cache.
	unplacedSize int
	// evictions counts the times that its code made way, and postponed how often it has yet to turn hot to get more.
	evictions, postponed int
}

// loopKey is a way into a method: a loop and the number of monitors held there. The zero key is the method's start.
type loopKey struct {
	pc    heap.Meta
	locks int
}

// entry is the state of one way into a method.
type entry struct {
	blob *Blob
	// queued is set from when it is queued until it is compiled.
	queued bool
	// rounds counts a loop's samples since it last had code.
	rounds int
	// retirements counts the codes that were given up.
	retirements int
}

func (u *unit) entryAt(loop loopKey) *entry {
	if loop.pc == 0 {
		return &u.entry
	}
	return u.loops[loop]
}

// Task is a method, or one of its loops, to compile.
type Task struct {
	Method                      *class.Method
	unit                        *unit
	loop                        loopKey
	serial                      int
	prune, thorough, speculates bool
	hoistFailures               map[heap.Meta]int
	// A task that onlyRestores compiles nothing. If it Fills and finds no code, it has queued a task that does.
	onlyRestores, Fills bool
	restored            []uint32
	// isLukewarm is set if the method is compiled only for the sake of later runs.
	isLukewarm bool
	admitted   int
}

const (
	// A prime, so that samples do not keep step with a loop.
	shortestInterval = 61
	// trustedRetirements is how often a method's code may be given up before the profile stops pruning it, and
	// strictRetirements how often before a wrong guess no longer ends it at once.
	trustedRetirements, strictRetirements = 12, 4
	manyLoopEntries                       = 16
)

func (c *Compiler) setThreshold() {
	threshold := max(1, c.Threshold)
	c.interval = max(min(shortestInterval, threshold), threshold/math.MaxUint8+1)
	c.hot = uint8(max(1, threshold/c.interval))
	if c.Eager {
		c.interval, c.hot = 1, 1
	}
}

// Budget returns how many calls and loop rounds a thread may interpret before its next sample.
func (c *Compiler) Budget() int {
	if !c.Enabled {
		return math.MaxInt
	}
	return c.interval - 1
}

// IsHot counts a sample in a method, and reports whether Sample should hear of it.
func (c *Compiler) IsHot(record *meta.Method) bool {
	if record.Heat < c.hot {
		record.Heat++
	}
	return record.Heat >= c.hot && c.Enabled
}

// Sample takes a sample in a hot method: at its start, or at a loop with so many monitors held. It reports whether it
// has queued a task, and returns the code, if any, that can take over at the loop.
func (c *Compiler) Sample(m *class.Method, loop heap.Meta, locks int) (queued bool, replacement *Blob) {
	if isInOldBody(m, loop) || m.Diverted {
		return false, nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	u := c.unitOf(m)
	u.samples++
	c.wake(u.blob)
	if u.failed || c.broken != nil {
		m.Record().Heat = 0
		return false, nil
	}
	key := loopKey{loop, locks}
	if state := u.loops[key]; state != nil {
		replacement = state.blob
		c.wake(replacement)
	}
	if replacement != nil {
		u.loopEntries++
	}
	if c.mustWait(u) {
		if replacement == nil {
			c.postpone(u)
		}
		return false, replacement
	}
	// One long call of a method with a loop may be its only one. If all are long, no sample finds their start.
	isCalled := loop == 0 || u.loopEntries >= manyLoopEntries || u.loops == nil && u.retirements == 0 && !c.Eager
	if u.blob == nil && !u.queued && !runsInGo(m) && isCalled {
		u.queued, queued = true, true
		u.loopEntries = 0
		c.enqueue(u, loopKey{})
	}
	if loop != 0 && replacement == nil && c.sampleLoop(u, key) {
		queued = true
	}
	return queued, replacement
}

func (c *Compiler) unitOf(m *class.Method) *unit {
	if c.units[m] == nil {
		c.units[m] = &unit{method: m, failed: !c.mayCompile(m)}
	}
	return c.units[m]
}

// runsInGo reports whether m has a Go body, which code for the calls that it declines must not displace.
func runsInGo(m *class.Method) bool { return code.InstrAt(m.Record().Entry).Op == code.Native }

// isInOldBody reports whether a loop is in a body that has been replaced. Only current bodies are compiled.
func isInOldBody(m *class.Method, loop heap.Meta) bool {
	return loop != 0 && !m.Body.Load().Contains(loop)
}

// sampleLoop counts a sample in a loop that has no code, and reports whether it has queued a task.
func (c *Compiler) sampleLoop(u *unit, key loopKey) bool {
	if u.loops == nil {
		u.loops = make(map[loopKey]*entry)
	}
	if u.loops[key] == nil {
		u.loops[key] = new(entry)
	}
	state := u.loops[key]
	// A loop gets code of its own only if the method's code has not put an end to the samples.
	if state.queued || u.queued {
		return false
	}
	state.rounds++
	if state.rounds < int(c.hot) {
		return false
	}
	state.queued = true
	c.enqueue(u, key)
	return true
}

// mustWait reports whether the method was evicted too lately, or whether compiling it again would be in vain.
func (c *Compiler) mustWait(u *unit) bool {
	size := u.unplacedSize
	return u.postponed > 0 || size > 0 && !c.cache.hasRoom(size) && !c.needsSweep(size) && !c.needsCollection(size)
}

// postpone has a hot method warm up again.
func (c *Compiler) postpone(u *unit) {
	u.postponed = max(0, u.postponed-1)
	u.coolDown()
	c.clock += int(c.hot)
}

func (c *Compiler) enqueue(u *unit, loop loopKey) {
	c.queue = append(c.queue, &Task{Method: u.method, unit: u, loop: loop})
}

// Take removes the most urgent task from the queue, or returns nil.
func (c *Compiler) Take() *Task {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.queue) == 0 {
		return nil
	}
	task := slices.MaxFunc(c.queue, func(a, b *Task) int { return a.unit.samples - b.unit.samples })
	c.queue = slices.DeleteFunc(c.queue, func(queued *Task) bool { return queued == task })
	return c.begin(task)
}

func (c *Compiler) begin(task *Task) *Task {
	task.serial, task.restored = c.begun, task.unit.restored
	task.admitted = c.admitted
	c.begun++
	c.active = append(c.active, task)
	task.prune = !c.Eager && task.unit.entryAt(task.loop).retirements < trustedRetirements
	task.speculates = task.prune && task.unit.entryAt(task.loop).retirements < strictRetirements
	task.thorough = (c.Thorough || task.unit.thorough) && !task.unit.staysQuick
	task.hoistFailures = maps.Clone(task.unit.hoistFailures)
	return task
}

// settle notes how a task ended.
func (u *unit) settle(b *Blob, err error) {
	e := u.entryAt(b.loop)
	e.queued, e.rounds = false, 0
	switch {
	case err == nil:
		e.blob, u.unplacedSize = b, 0
		b.trapsLeft = 1 << (2 * min(12, max(0, e.retirements-strictRetirements)))
	case errors.Is(err, errOutdated):
	case b.Thorough:
		u.staysQuick, u.unplacedSize = true, 0
	case errors.Is(err, ErrCacheFull):
		u.coolDown()
	default:
		u.failed = true
	}
}

func (u *unit) coolDown() { u.method.Record().Heat, u.samples = 0, 0 }

// Trapped hears that a frame has had to leave its code.
func (c *Compiler) Trapped(f Frame, reason abi.Reason) {
	if reason == abi.Expected || reason == abi.Throws && f.Scope.Method.BodyAt(f.Scope.PC).Faults(f.Scope.PC) == 0 {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if reason == abi.Hoisted && !f.retired {
		if f.unit.hoistFailures == nil {
			f.unit.hoistFailures = make(map[heap.Meta]int)
		}
		f.unit.hoistFailures[f.Scope.PC]++
		f.trapsLeft = 0
	}
	f.trapsLeft--
	if f.trapsLeft <= 0 {
		c.giveUp(f.Blob)
	}
}

// giveUp retires code that has turned out wrong. The guesses of another run do not count against the method.
func (c *Compiler) giveUp(b *Blob) {
	if !b.retired && !b.isRestored {
		b.unit.entryAt(b.loop).retirements++
	}
	c.retire(b)
}

// retire ends new calls of the code.
func (c *Compiler) retire(b *Blob) {
	if b.retired {
		return
	}
	b.retired = true
	c.retiredSize += b.size
	b.unit.entryAt(b.loop).blob = nil
	b.unit.coolDown()
	c.closeEntry(b)
	c.report(b, event.Compilation{Outcome: event.Retired})
}
