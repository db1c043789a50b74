// Package topic passes events of one type from those who publish them to those who subscribe.
//
// The list of subscribers is never changed, only replaced, so publishing takes no lock and allocates nothing.
package topic

import (
	"slices"
	"sync"
	"sync/atomic"
)

// Topic carries one kind of event. The zero value has no subscribers. Any goroutine may call any method at any
// time, also from inside a subscriber.
type Topic[Event any] struct {
	// subscribers is nil while there are none.
	subscribers atomic.Pointer[[]*func(Event)]
	// mu orders the replacements of the list.
	mu sync.Mutex
}

// HasSubscribers is inlined, and Publish is not. Ask it first on a hot path, or if an event takes work to make.
func (t *Topic[Event]) HasSubscribers() bool { return t.subscribers.Load() != nil }

// Publish calls the subscribers on the caller's goroutine, in the order in which they subscribed.
func (t *Topic[Event]) Publish(event Event) {
	if subscribers := t.subscribers.Load(); subscribers != nil {
		for _, handle := range *subscribers {
			(*handle)(event)
		}
	}
}

// Subscribe has handle called with each later event, until cancel is called. A Publish that has already begun is
// affected by neither, so handle may still run after cancel has returned.
func (t *Topic[Event]) Subscribe(handle func(Event)) (cancel func()) {
	own := &handle // functions cannot be compared, but their addresses can
	t.replace(func(list []*func(Event)) []*func(Event) { return append(list, own) })
	return func() {
		t.replace(func(list []*func(Event)) []*func(Event) {
			return slices.DeleteFunc(list, func(other *func(Event)) bool { return other == own })
		})
	}
}

// replace installs what edit makes of a copy of the list.
func (t *Topic[Event]) replace(edit func([]*func(Event)) []*func(Event)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	var list []*func(Event)
	if current := t.subscribers.Load(); current != nil {
		list = slices.Clone(*current)
	}
	list = edit(list)
	if len(list) == 0 {
		t.subscribers.Store(nil)
	} else {
		t.subscribers.Store(&list)
	}
}
