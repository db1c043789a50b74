package management

import (
	"slices"
	"time"

	"govm/runtime/env"
	"govm/runtime/javathread"
)

const (
	// maxPending bounds what a stuck listener can make the VM hold. Past it, the oldest notifications are dropped.
	maxPending = 16384
	// watchInterval is how often usage thresholds are checked between collections, for large objects and classes.
	watchInterval = 50 * time.Millisecond
)

// notifier hands notifications to a Java thread, which starts when a program first listens.
type notifier struct {
	pending []func(t *env.Thread)
	posted  chan struct{}
}

// sensor is the VM's side of a sun.management.Sensor.
type sensor struct {
	object env.Handle
	// threshold is 0 while the sensor is not in use.
	threshold int64
	on        bool
}

func (s *sensor) exceededBy(u usage) bool { return s.threshold != 0 && u.used >= s.threshold }

// The caller of the next five methods holds mu.

func (m *memory) connect(t *env.Thread, s *sensor, object env.Handle) {
	s.object = t.VM.Global(object.Ref())
	m.startNotifying(t.VM)
}

// updateSensor triggers or clears a sensor, as the usage demands.
func (m *memory) updateSensor(s *sensor, u usage) {
	object := s.object
	s.on = s.exceededBy(u)
	if s.on {
		m.post(func(t *env.Thread) {
			t.CallVirtual(object, "trigger", "(IL"+usageClass+";)V", env.Int(1), newUsage(t, u))
		})
	} else {
		m.post(func(t *env.Thread) { t.CallVirtual(object, "clear", "()V") })
	}
}

func (n *notifier) post(deliver func(t *env.Thread)) {
	n.pending = append(n.pending, deliver)
	if len(n.pending) > maxPending {
		n.pending = n.pending[1:]
	}
	n.wake()
}

func (n *notifier) wake() {
	select {
	case n.posted <- struct{}{}:
	default:
	}
}

func (m *memory) startNotifying(machine *env.VM) {
	if m.posted != nil {
		return
	}
	m.posted = make(chan struct{}, 1)
	go func() {
		// Attaching fails while the heap is too full for the thread's object.
		for javathread.Attached(machine, "Notification Thread", m.deliver) != nil {
			time.Sleep(watchInterval)
		}
	}()
}

func (m *memory) deliver(t *env.Thread) {
	for {
		next, watching := m.take(currentSizes(t))
		if next != nil {
			scope := t.Scope()
			t.Try(func() { next(t) }) // one listener's exception must not silence the others
			t.Release(scope)
			continue
		}
		var look <-chan time.Time
		if watching {
			look = time.After(watchInterval)
		}
		t.Blocked(func() {
			select {
			case <-m.posted:
			case <-look:
			}
		})
	}
}

// take returns the oldest notification, if there is one, and whether any usage threshold is set.
func (m *memory) take(s sizes) (next func(t *env.Thread), watching bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.observe(s)
	if len(m.pending) > 0 {
		next = m.pending[0]
		m.pending[0] = nil
		m.pending = m.pending[1:]
	}
	return next, slices.ContainsFunc(m.pools, func(p *pool) bool { return p.usageSensor.threshold != 0 })
}
