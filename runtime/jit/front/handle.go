package front

import (
	"govm/runtime/class"
	"govm/runtime/code"
	"govm/runtime/interp"
	"govm/runtime/intrinsic"
	"govm/runtime/jit/saved"
	"govm/runtime/jit/ssa"
	"govm/runtime/meta"
)

// throughHandle builds invokeBasic or one of the linkTo methods. A constant handle or member is followed now, so
// that its target can be inlined.
func (c *intrinsicCall) throughHandle() *ssa.Value {
	switch {
	case interp.Layout.VMTarget == 0: // no handle has been called yet
		return nil
	case c.row.ID == intrinsic.InvokeBasic:
		return c.invokeBasic()
	}
	last := len(c.args) - 1
	member := c.args[last]
	if c.row.ID != intrinsic.LinkToStatic {
		c.args[0] = c.nonNull(c.args[0])
		if c.block == nil {
			return nil
		}
	}
	return c.linkTo(member, c.args[:last])
}

func (c *intrinsicCall) invokeBasic() *ssa.Value {
	handle := c.args[0]
	if constantOf(handle) != 0 {
		form := c.runtime.HandleTarget(constantOf(handle))
		c.noteRead(saved.Read{Way: saved.HandleTarget, Method: form}, handle, nil)
		c.pin(form.Class)
		return c.invoke(form, c.args)
	}
	form := c.follow(handle, 'L', interp.Layout.Form)
	return c.callMember(c.follow(form, 'L', interp.Layout.Entry))
}

// linkTo calls the method of a MemberName.
func (c *intrinsicCall) linkTo(member *ssa.Value, args []*ssa.Value) *ssa.Value {
	isVirtual := c.row.ID == intrinsic.LinkToVirtual
	if constantOf(member) != 0 {
		target := c.runtime.MemberTarget(constantOf(member))
		c.noteRead(saved.Read{Way: saved.MemberTarget, Method: target}, member, nil)
		if isVirtual && target.Record().Dispatch != meta.Direct {
			return c.dispatch(target.Class, target, target.Meta, code.Receivers{}, args)
		}
		return c.invoke(target, args)
	}
	if isVirtual {
		return nil
	}
	return c.callMember(member)
}

// callMember calls a MemberName that is known only at run time, with all the arguments.
func (c *intrinsicCall) callMember(member *ssa.Value) *ssa.Value {
	resolved := c.follow(member, 'L', interp.Layout.Resolved)
	return c.callOut(c.follow(resolved, 'I', interp.Layout.VMTarget), c.callee, c.args)
}

func (c *intrinsicCall) follow(object *ssa.Value, kind byte, offset uintptr) *ssa.Value {
	return c.add(c.access(ssa.Access{Kind: kind, Scale: 1}, c.nonNull(object), c.int(0), offset))
}

// pin keeps a form loaded although its handle may move on to another.
func (c *intrinsicCall) pin(form *class.Class) {
	s := c.scope
	for s.parent != nil && s.method.Class.Hidden {
		s = s.parent
	}
	if form.Record.Unloadable {
		c.Pins = append(c.Pins, saved.Pin{User: s.method.Class, Form: form})
	}
}
