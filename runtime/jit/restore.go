package jit

import (
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"govm/internal/cachedir"
	"govm/runtime/class"
	"govm/runtime/code"
	"govm/runtime/event"
	"govm/runtime/jit/lower"
	"govm/runtime/jit/saved"
	"govm/runtime/meta"
)

// Each quick compilation is saved at once, on the compiler's thread. A later run tries a method's records at its first
// samples, on the thread that wants the code, since that takes microseconds. A method has a few records, as its code
// has been given up for paths that came later, and the newest that fits is used.
//
// A run that finds much of its code has an idle compiler. During its start it therefore compiles the methods that are
// merely warm, which a cold run cannot afford. So the cache fills over a few runs.

const (
	// warmHeat is how many samples make a method warm.
	warmHeat = 8
	// restoredToFill is how many restored methods show that a program has run before, and fillFor how long it starts.
	restoredToFill, fillFor = 100, time.Minute
	// Chance makes a few other methods warm in each run. Those are not worth a write: so many, and one for so many that
	// were restored.
	leastMissed, settledRatio = 20, 16
	// A warm method is not compiled again if its code has been given up so often, or if it has its fill of records and
	// one of them is recent.
	warmRetirements, recent = 3, 10 * time.Minute
)

// savedCode is what the compiler adds to the Store.
type savedCode struct {
	classes saved.Classes
	// machine describes the processor once, not for each record.
	machine func() lower.Target
	// restored counts the methods that have got saved code, and missed those that turned warm without.
	restored, missed atomic.Int32
}

func (c *Compiler) log(err error) {
	if c.Store.Log != nil {
		c.Store.Log(err)
	}
}

// shaping describes all that shapes the code, beyond what a record checks by itself. The Store asks as it opens.
func (c *Compiler) shaping() string {
	t := c.saved.machine()
	return fmt.Sprint(t.Shaping(), c.Inline, c.EscapeAnalysis)
}

// usesStore reports whether this run, and this task, have a use for saved code. The task may be nil.
func (c *Compiler) usesStore(task *Task) bool {
	return c.Observed == 0 && (task == nil || !task.thorough) && c.Store.Open()
}

func (c *Compiler) saves(task *Task) bool { return c.usesStore(task) && !c.Store.IsReadOnly() }

func keyOf(m *class.Method, loop loopKey) uint64 {
	if loop.pc == 0 {
		return saved.Key(m, 0, 0)
	}
	return saved.Key(m, 1+int(loop.pc-m.BodyAt(loop.pc).Start)/code.InstrSize, loop.locks)
}

func (c *Compiler) save(task *Task, f *saved.Function, evidence *saved.Evidence, runtime Runtime) {
	record := c.saved.classes.Record(task.Method.Class, f, evidence)
	if record == nil {
		c.log(fmt.Errorf("%s is not saved: it has been changed, or rests on what no other run could find", task.Method))
		return
	}
	key := keyOf(task.Method, task.loop)
	runtime.Blocked(func() {
		c.Store.Add(key, record)
		if task.isLukewarm { // so that neither a first run nor a settled one pays for it
			c.Store.WriteNotes()
		}
	})
}

// IsDue reports whether a method that is not hot yet has had a number of samples at which to ask Warm.
func (c *Compiler) IsDue(record *meta.Method) bool {
	if c.Store == nil || !c.Enabled {
		return false
	}
	if c.Store.IsShortRun() {
		c.Store.CountSample()
		return false
	}
	return record.Heat < warmHeat || record.Heat%warmHeat == 0
}

func (c *Compiler) isFilling() bool {
	restored, missed := c.saved.restored.Load(), c.saved.missed.Load()
	hasRunBefore := restored >= restoredToFill && c.Store.Age() < fillFor
	isSettled := missed < leastMissed+restored/settledRatio
	return (c.Store.Fills || hasRunBefore && !isSettled && c.Background) && !c.Store.IsReadOnly()
}

// Warm returns a task that tries the method's saved code, for the caller to carry out at once, or nil.
func (c *Compiler) Warm(m *class.Method) *Task {
	if !c.usesStore(nil) || m.Diverted || m.Version() != 0 || runsInGo(m) {
		return nil
	}
	if m.Record().Heat == warmHeat {
		c.saved.missed.Add(1)
	}
	var buffer [cachedir.MostVersions]cachedir.Record
	records := c.Store.Find(keyOf(m, loopKey{}), buffer[:0])
	fills := m.Record().Heat >= warmHeat && (len(records) < len(buffer) || records[0].Age() > recent) && c.isFilling()
	if len(records) == 0 && !fills {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	u := c.unitOf(m)
	if u.failed || u.thorough || u.blob != nil || u.queued || c.broken != nil || u.evictions > 0 || c.mustWait(u) {
		return nil
	}
	u.queued = true
	return c.begin(&Task{Method: m, unit: u, onlyRestores: true, Fills: fills && u.retirements < warmRetirements})
}

// restore returns the newest saved code that fits and has not been given up in this run, or nil.
func (c *Compiler) restore(task *Task, runtime Runtime) *product {
	if !c.usesStore(task) || task.Method.Version() != 0 || task.Method.Diverted {
		return nil
	}
	var buffer [cachedir.MostVersions]cachedir.Record
	for _, record := range c.Store.Find(keyOf(task.Method, task.loop), buffer[:0]) {
		if slices.Contains(task.restored, record.ID()) {
			continue
		}
		var f *saved.Function
		content, err := record.Bytes()
		if err == nil {
			f, err = c.saved.classes.Restore(task.Method.Class, content, runtime)
		}
		if err == nil {
			task.restored = append(slices.Clip(task.restored), record.ID())
			return &product{f, len(f.Bytes), func(to []byte, offset int) {
				copy(to, f.Bytes)
				c.saved.machine().MoveCode(to, f.StubUses, offset)
			}}
		}
		if !task.onlyRestores && c.Store.Log != nil {
			c.log(fmt.Errorf("saved code of %s is not used: %w", task.Method, err))
		}
	}
	return nil
}

// finishRestoring installs what was restored. If that is nothing, the method may be queued as a warm one.
func (c *Compiler) finishRestoring(task *Task, restored *product, runtime Runtime) {
	const releaseEvery = 256
	if restored != nil {
		c.prepare(restored, runtime)
		c.finish(task, restored, event.Compilation{Outcome: event.Compiled, Restored: true})
		if c.saved.restored.Add(1)%releaseEvery == 0 {
			c.Store.Release()
		}
		task.Fills = false
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.end(task)
	task.unit.queued = task.Fills
	if task.Fills {
		c.queue = append(c.queue, &Task{Method: task.Method, unit: task.unit, isLukewarm: true})
	}
}
