package loader

import (
	"govm/runtime/class"
	"govm/runtime/env"
)

// NestHost returns the host of c's nest. A class whose claim to one does not hold is its own.
func NestHost(t *env.Thread, c *class.Class) *class.Class {
	switch {
	case c.NestHost.Load() != nil:
	case !c.ClaimsNest():
		c.NestHost.Store(c)
	default:
		exception := t.Try(func() { c.JoinNest(ResolveClass(t, c.Pool(), c.File.NestHost())) })
		if t.IsInstance(exception, "java/lang/VirtualMachineError") {
			t.Rethrow(exception)
		}
		if !exception.IsNull() {
			c.MissNest(t.DescribeException(exception))
		}
	}
	return c.NestHost.Load()
}

// nests answers the access rules' question, for which classes may have to be loaded.
type nests struct{ t *env.Thread }

func (n nests) NestHost(c *class.Class) *class.Class { return NestHost(n.t, c) }
