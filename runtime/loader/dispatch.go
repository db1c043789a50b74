package loader

import (
	"govm/gc/heap"
	"govm/runtime/class"
	"govm/runtime/env"
	"govm/runtime/meta"
)

// Dispatch returns the method that a virtual or interface call to m runs on an instance of c, and caches the choice
// where the interpreter looks for it.
func Dispatch(t *env.Thread, c *class.Class, m *class.Method) *class.Method {
	switch dispatch := m.Record().Dispatch; dispatch {
	case meta.Direct:
		return m
	case meta.ByInterface:
		return DispatchThrough(t, class.ByLibrary, m.Class, m.Meta, c, m)
	default:
		entry := c.Record.Virtual(dispatch)
		if *entry == 0 {
			*entry = selectTarget(t, class.ByInvokevirtual, c, m).Meta
		}
		return class.MethodAt(*entry)
	}
}

// DispatchThrough is Dispatch for a call through the interface named, whose choice is cached under the selector.
func DispatchThrough(t *env.Thread, route class.Route, named *class.Class, selector heap.Meta, c *class.Class,
	m *class.Method,
) *class.Method {
	if cached := c.Record.Interface(heap.Base(), selector); cached != 0 {
		return class.MethodAt(cached)
	}
	t.Check(named.CheckInterfaceReceiver(c))
	selected := selectTarget(t, route, c, m)
	WithMetaspace(t, func() error { return c.CacheInterfaceTarget(selector, selected) })
	return selected
}

func selectTarget(t *env.Thread, route class.Route, c *class.Class, m *class.Method) *class.Method {
	selected, err := c.Select(m, route)
	t.Check(err)
	return selected
}

// SelectSpecial returns the method that an invokespecial of the resolved method runs.
func SelectSpecial(t *env.Thread, r class.Reference, resolved *class.Method) *class.Method {
	selected, err := r.SelectSpecial(resolved)
	t.Check(err)
	return selected
}
