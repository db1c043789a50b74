package sys

import "sync"

// Handles names Go values by the nonzero numbers that Java keeps where C would keep a pointer.
type Handles[T any] struct {
	mu     sync.RWMutex
	values []*T
	free   []int64
}

// Add returns a handle for value.
func (h *Handles[T]) Add(value *T) int64 {
	h.mu.Lock()
	defer h.mu.Unlock()
	if last := len(h.free) - 1; last >= 0 {
		handle := h.free[last]
		h.free, h.values[handle-1] = h.free[:last], value
		return handle
	}
	h.values = append(h.values, value)
	return int64(len(h.values))
}

// Get returns the value of a live handle.
func (h *Handles[T]) Get(handle int64) *T {
	h.mu.RLock()
	defer h.mu.RUnlock()
	return h.values[handle-1]
}

// Remove ends a live handle and returns its value.
func (h *Handles[T]) Remove(handle int64) *T {
	h.mu.Lock()
	defer h.mu.Unlock()
	value := h.values[handle-1]
	h.values[handle-1], h.free = nil, append(h.free, handle)
	return value
}
